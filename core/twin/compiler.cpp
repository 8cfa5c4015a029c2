#include "core/twin/compiler.h"

#include "core/base/wire.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace clscope::twin {
namespace {

constexpr int patienceMilliseconds = 60'000;

/// One run of the compiler, with a socket as its standard input and output.
class Run {
public:
    Run(const std::string& program, const char* operation) {
        std::array<int, 2> ends{};
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
            throw std::runtime_error(std::string("clscope-compiler can't be started: ") + strerror(errno));
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
        const std::array<const char*, 3> arguments{program.c_str(), operation, nullptr};
        // The traced program's environment may preload libraries that are meant for it alone.
        const std::array<char*, 1> environment{};
        const int error = posix_spawn(&m_process, program.c_str(), &actions, nullptr,
                                      const_cast<char* const*>(arguments.data()), environment.data());
        posix_spawn_file_actions_destroy(&actions);
        close(ends[1]);
        m_socket = ends[0];
        if (error == 0)
            return;
        close(m_socket);
        throw std::runtime_error(error == ENOENT ? std::string(missingCompiler)
                                                 : program + " can't be started: " + strerror(error));
    }
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    ~Run() {
        close(m_socket);
        // This fails harmlessly if the traced program reaps every child.
        while (waitpid(m_process, nullptr, 0) < 0 && errno == EINTR) {
        }
    }

    void send(std::string_view bytes) const {
        while (!bytes.empty()) {
            const ssize_t sent = ::send(m_socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
            if (sent < 0 && errno != EINTR)
                break;
            bytes.remove_prefix(std::max<ssize_t>(sent, 0));
        }
        shutdown(m_socket, SHUT_WR);
    }

    std::string receive() const {
        std::string bytes;
        std::vector<char> block(1 << 16);
        for (pollfd readable{m_socket, POLLIN, 0};;) {
            const int ready = poll(&readable, 1, patienceMilliseconds);
            if (ready == 0) {
                kill(m_process, SIGKILL);
                throw std::runtime_error("clscope-compiler took more than a minute");
            }
            const ssize_t count = ready < 0 ? -1 : read(m_socket, block.data(), block.size());
            if (count > 0)
                bytes.append(block.data(), count);
            else if (count == 0 || errno != EINTR)
                return bytes;
        }
    }

private:
    pid_t m_process = 0;
    int m_socket = -1;
};

} // namespace

template <typename Answer, typename Question>
Answer Compiler::ask(const char* operation, Question& question) const {
    try {
        std::string bytes;
        wire::put(bytes, question);
        const Run run(m_program, operation);
        run.send(bytes);
        bytes = run.receive();
        if (bytes.empty())
            return {.problem = "clscope-compiler crashed"};
        std::string_view rest = bytes;
        return wire::take<Answer>(rest);
    } catch (const std::exception& error) {
        return {.problem = error.what()};
    }
}

Expanded Compiler::expand(Source source) const {
    return ask<Expanded>("expand", source);
}

Twin Compiler::rewrite(TwinRequest request) const {
    return ask<Twin>("rewrite", request);
}

Signatures Compiler::describe(Source source) const {
    return ask<Signatures>("describe", source);
}

} // namespace clscope::twin
