#include "core/record/printed_tap.h"

#include "core/base/error.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <utility>

namespace clscope::record {
namespace {

bool leadToOneFile(int one, int other) {
    struct stat first{}, second{};
    return fstat(one, &first) == 0 && fstat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/// Gives the two ends of a terminal that is like `model`, but passes bytes on unchanged.
bool openTerminalLike(int model, std::array<int, 2>& ends) {
    termios settings{};
    constexpr int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
    ends[0] = tcgetattr(model, &settings) == 0 ? posix_openpt(flags) : -1;
    if (ends[0] < 0)
        return false;
    ends[1] = unlockpt(ends[0]) == 0 ? ioctl(ends[0], TIOCGPTPEER, flags) : -1;
    if (ends[1] < 0) {
        close(ends[0]);
        return false;
    }
    settings.c_oflag &= ~tcflag_t{OPOST};
    tcsetattr(ends[1], TCSANOW, &settings);
    if (winsize size{}; ioctl(model, TIOCGWINSZ, &size) == 0)
        ioctl(ends[1], TIOCSWINSZ, &size);
    return true;
}

bool writeAllTo(int target, std::string_view text) {
    while (!text.empty()) {
        const ssize_t written = write(target, text.data(), text.size());
        if (pollfd room{target, POLLOUT}; written < 0 && errno == EAGAIN)
            poll(&room, 1, -1);
        else if (written < 0)
            return false;
        else
            text.remove_prefix(static_cast<std::size_t>(written));
    }
    return true;
}

} // namespace

PrintedTap::Channel PrintedTap::channelTo(int target) {
    std::array<int, 2> ends{};
    if (!openTerminalLike(target, ends) && pipe2(ends.data(), O_CLOEXEC) != 0)
        throw Error(std::string("--keep-output cannot work: ") + std::strerror(errno));
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    return {target, ends[1], ends[0]};
}

PrintedTap::PrintedTap() : m_channels{channelTo(STDOUT_FILENO)} {
    if (!leadToOneFile(STDOUT_FILENO, STDERR_FILENO))
        m_channels.push_back(channelTo(STDERR_FILENO));
    m_thread = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

PrintedTap::~PrintedTap() {
    m_thread = {};
    for (const Channel& channel : m_channels) {
        close(channel.programsEnd);
        close(channel.ownEnd);
    }
}

std::vector<int> PrintedTap::descriptors() const {
    return {STDIN_FILENO, m_channels.front().programsEnd, m_channels.back().programsEnd};
}

std::size_t PrintedTap::passOn(Channel& channel) {
    std::array<char, 64 << 10> buffer; // NOLINT(*-member-init)
    const ssize_t count = read(channel.ownEnd, buffer.data(), buffer.size());
    if (count <= 0)
        return 0;
    const std::string_view text(buffer.data(), static_cast<std::size_t>(count));
    m_printed.append(text, channel.target == STDERR_FILENO);
    // When nobody reads any more, the program must learn of it as it would have.
    if (!writeAllTo(channel.target, text) && errno == EPIPE)
        close(std::exchange(channel.ownEnd, -1));
    return text.size();
}

void PrintedTap::run(const std::stop_token& stop) {
    constexpr int pollMilliseconds = 20;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    while (!stop.stop_requested()) {
        std::vector<pollfd> waiting(m_channels.size());
        for (std::size_t i = 0; i < waiting.size(); ++i)
            waiting[i] = {m_channels[i].ownEnd, POLLIN};
        poll(waiting.data(), waiting.size(), pollMilliseconds);
        for (Channel& channel : m_channels)
            passOn(channel);
    }
    // No pipe holds more than this, and a process that was left behind may print for ever.
    constexpr std::size_t mostLeft = 1 << 20;
    for (Channel& channel : m_channels)
        for (std::size_t passed = 0, count = 1; count > 0 && passed < mostLeft; passed += count)
            count = passOn(channel);
}

session::Printed PrintedTap::finish() {
    m_thread = {};
    m_printed.shorten();
    return std::move(m_printed);
}

} // namespace clscope::record
