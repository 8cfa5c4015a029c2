#include "core/lab/worker/worker.h"

#include "core/base/error.h"
#include "core/base/installation.h"
#include "core/base/words.h"
#include "core/data/array.h"
#include "core/twin/spawn.h"

#include <fmt/core.h>

#include <csignal>

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace clscope::lab {
namespace {

constexpr int stopCheckMilliseconds = 20;
constexpr double quitSeconds = 3;

void checkSystem(bool worked) {
    if (!worked)
        throw Failure(fmt::format("cannot start the lab's worker: {}", std::strerror(errno)));
}

/// Reads what is waiting, up to a bound so that endless output cannot hold up Stop.
std::string readWaiting(int pipe) {
    std::string text(std::size_t{64} << 10, '\0');
    text.resize(std::max<ssize_t>(0, read(pipe, text.data(), text.size())));
    return text;
}

} // namespace

std::filesystem::path makeSessionFolder() {
    std::string folder = std::filesystem::temp_directory_path() / "clscope-lab-XXXXXX";
    checkSystem(mkdtemp(folder.data()) != nullptr);
    return folder;
}

devices::Inventory listDevices(const std::atomic<bool>& stop) {
    try {
        return devices::fromJson(Worker({}, stop).call(protocol::ListDevices{}));
    } catch (const WorkerLost& loss) {
        if (stop)
            throw;
        throw Failure(
            fmt::format("the drivers could not be loaded: {}. To try them singly, set OCL_ICD_VENDORS to "
                        "one file of /etc/OpenCL/vendors",
                        loss.what()));
    }
}

Worker::Descriptor::~Descriptor() {
    if (number >= 0)
        close(number);
}

Worker::Worker(const std::filesystem::path& session, const std::atomic<bool>& stop, Tracing tracing)
    : m_stop(stop), m_traced(!session.empty()) {
    std::array<Descriptor, 3> theirs;
    const auto connect = [&](Descriptor& mine, Descriptor& other, bool socket) {
        std::array<int, 2> ends{};
        checkSystem((socket ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data())
                            : pipe2(ends.data(), O_CLOEXEC)) == 0);
        mine.number = ends[0];
        other.number = ends[1];
        fcntl(mine.number, F_SETFL, O_NONBLOCK);
    };
    connect(m_output, theirs[0], false);
    connect(m_errors, theirs[1], false);
    connect(m_socket, theirs[2], true);

    std::vector<std::string> command;
    if (m_traced) {
        command = {installation::commandLine(), "record", "--quiet", "--keep-caches"};
        if (tracing == Tracing::Contents)
            command.insert(command.end(), {"--contents", "--contents-budget", "1T"});
        else
            command.emplace_back("--sanitize");
        if (tracing == Tracing::On && std::filesystem::exists(installation::compiler()))
            command.insert(command.end(), {"--check-kernels", "--profile-kernels"});
        command.insert(command.end(), {"-o", session, "--"});
    }
    command.push_back(installation::worker());
    static_assert(protocol::descriptor == 3);
    twin::Spawn spawn({command,
                       twin::ownEnvironment(),
                       {twin::Spawn::nullDevice, theirs[0].number, theirs[1].number, theirs[2].number}});
    m_process = spawn.start();
    checkSystem(m_process > 0);
}

Worker::~Worker() {
    if (!alive())
        return;
    try {
        setTimeout(quitSeconds);
        call(protocol::Quit{});
    } catch (const std::exception&) {
        if (alive())
            kill(m_process, SIGTERM);
    }
    if (alive())
        reap();
}

void Worker::requireRunning() {
    if (!alive())
        throw WorkerLost("the worker has ended");
    if (m_stop)
        abandon("stopped");
    if (hasExited())
        failWithExitCause();
}

bool Worker::hasExited() const {
    siginfo_t ended{};
    return waitid(P_PID, m_process, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid != 0;
}

std::string Worker::exchange(std::string_view message, std::string_view payload) {
    requireRunning();
    m_callStart = std::chrono::steady_clock::now();
    m_lastErrors.clear();
    wire::Frame frame{message.size(), payload.size()};
    send({reinterpret_cast<const char*>(&frame), sizeof frame});
    send(message);
    send(payload);

    receive(reinterpret_cast<char*>(&frame), sizeof frame);
    if (frame.messageBytes > data::maxArrayBytes || frame.payloadBytes > data::maxArrayBytes)
        abandon("the worker's memory was damaged");
    std::string reply(frame.messageBytes, '\0');
    m_payload.assign(frame.payloadBytes, '\0');
    receive(reply.data(), reply.size());
    receive(m_payload.data(), m_payload.size());
    drainOutput();

    std::string_view rest = reply;
    switch (wire::take<protocol::Outcome>(rest)) {
    case protocol::Outcome::Fine: return std::string(rest);
    case protocol::Outcome::WrongRequest: throw Error(wire::take<std::string>(rest));
    case protocol::Outcome::DeviceLost: abandon(wire::take<std::string>(rest));
    default: throw Failure(wire::take<std::string>(rest));
    }
}

void Worker::send(std::string_view bytes) {
    while (!bytes.empty()) {
        waitForSocket(POLLOUT);
        const ssize_t sent = ::send(m_socket.number, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EAGAIN && errno != EINTR)
            failWithExitCause();
        bytes.remove_prefix(std::max<ssize_t>(sent, 0));
    }
}

void Worker::receive(char* bytes, std::size_t size) {
    for (std::size_t done = 0; done < size;) {
        waitForSocket(POLLIN);
        const ssize_t received = read(m_socket.number, bytes + done, size - done);
        if (received == 0 || (received < 0 && errno != EAGAIN && errno != EINTR))
            failWithExitCause();
        done += std::max<ssize_t>(received, 0);
    }
}

void Worker::waitForSocket(short events) {
    std::array<pollfd, 3> watched{
        {{m_socket.number, events, 0}, {m_output.number, POLLIN, 0}, {m_errors.number, POLLIN, 0}}};
    do {
        if (m_stop)
            abandon("stopped");
        const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - m_callStart;
        if (m_timeout > 0 && waited.count() > m_timeout)
            abandon(fmt::format("it did not end within the timeout of {:g} s", m_timeout));
        poll(watched.data(), watched.size(), stopCheckMilliseconds);
        if (watched[1].revents || watched[2].revents)
            drainOutput();
        // A worker that has quit may have left its reply, which is still to be read.
        if (watched[0].revents == 0 && hasExited() && poll(watched.data(), 1, 0) == 0)
            failWithExitCause();
    } while (watched[0].revents == 0);
}

void Worker::drainOutput() {
    if (const std::string text = readWaiting(m_output.number); !text.empty() && m_printed)
        m_printed(text);
    constexpr std::size_t kept = 4096;
    m_lastErrors += readWaiting(m_errors.number);
    m_lastErrors.erase(0, m_lastErrors.size() - std::min(kept, m_lastErrors.size()));
}

/// Gives the wait status. A recorder that is not killed itself exits with the worker's status.
int Worker::reap() {
    int status = 0;
    while (waitpid(m_process, &status, 0) < 0 && errno == EINTR) {
    }
    m_process = 0;
    shutdown(m_socket.number, SHUT_RDWR); // This ends a worker that has outlived its recorder.
    drainOutput();
    return status;
}

void Worker::abandon(const std::string& reason) {
    kill(m_process, SIGTERM);
    reap();
    throw WorkerLost(reason);
}

void Worker::failWithExitCause() {
    const int ending = reap();
    const int status = WIFSIGNALED(ending) ? 128 + WTERMSIG(ending) : WEXITSTATUS(ending);
    const bool ofRecorder = m_traced && WIFSIGNALED(ending);
    if (m_stop) // Ctrl+C reaches the worker too.
        throw WorkerLost("stopped");
    std::string cause =
        status > 128 ? fmt::format("the worker{} was killed by SIG{} ({})", ofRecorder ? "'s recorder" : "",
                                   sigabbrev_np(status - 128) ? sigabbrev_np(status - 128) : "?",
                                   lowercase(strsignal(status - 128)))
                     : fmt::format("the worker exited with status {}", status);
    if (const std::vector<std::string> lines = split(trimmed(m_lastErrors), "\n"); !lines.empty())
        cause += "; its last message was: " + lines.back();
    m_killed = ofRecorder || status == 128 + SIGKILL || status == 128 + SIGTERM;
    throw WorkerLost(cause);
}

} // namespace clscope::lab
