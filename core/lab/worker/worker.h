#pragma once

#include "core/base/wire.h"
#include "core/devices/devices.h"
#include "core/lab/worker/failure.h"
#include "core/lab/worker/protocol.h"

#include <atomic>
#include <chrono>
#include <filesystem>
#include <functional>
#include <utility>

namespace clscope::lab {

/// A new folder that only this user can read.
std::filesystem::path makeSessionFolder();

/// Asks a worker, so that no driver is loaded into this process. Throws Failure.
devices::Inventory listDevices(const std::atomic<bool>& stop);

/// An untraced runner leaves no session and has no findings, so it is only for builds. `Contents` keeps what
/// every buffer held, for the debugger, and checks nothing.
enum class Tracing : std::uint8_t { On, Off, Contents };

/// A traced, sanitized child process that makes the lab's OpenCL calls, so that no kernel or compiler can
/// harm the lab itself.
class Worker {
public:
    /// Setting `stop`, from any thread or a signal handler, ends the call in progress and the worker with it.
    /// Without a session it is not traced.
    Worker(const std::filesystem::path& session, const std::atomic<bool>& stop,
           Tracing tracing = Tracing::On);
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    /// Waits until the session is complete.
    ~Worker();

    /// Throws Error, Failure or WorkerLost.
    template <typename Request>
    typename Request::Reply call(Request request, std::string_view payload = {}) {
        std::string message;
        std::size_t index = protocol::Request(Request{}).index();
        wire::put(message, index);
        wire::put(message, request);
        const std::string reply = exchange(message, payload);
        std::string_view rest = reply;
        return wire::take<typename Request::Reply>(rest);
    }

    std::string takePayload() { return std::exchange(m_payload, {}); } ///< Of the last reply.
    /// Receives what kernels print, as they do.
    void onPrinted(std::function<void(std::string_view)> receive) { m_printed = std::move(receive); }
    /// For each call; zero is none.
    void setTimeout(double seconds) { m_timeout = seconds; }
    /// False once a call has found that it ended.
    bool alive() const { return m_process > 0; }
    /// Whether it or its recorder was ended from outside, which the kernel that it ran is not to blame for.
    bool wasKilled() const { return m_killed; }
    /// Throws WorkerLost if it was stopped, or if it or its recorder has ended. A worker outlives its
    /// recorder, and would then go on unchecked.
    void requireRunning();
    /// Ends it, and throws WorkerLost.
    [[noreturn]] void abandon(const std::string& reason);

private:
    class Descriptor {
    public:
        Descriptor() = default;
        Descriptor(const Descriptor&) = delete;
        Descriptor& operator=(const Descriptor&) = delete;
        ~Descriptor();
        int number = -1;
    };

    std::string exchange(std::string_view message, std::string_view payload);
    void send(std::string_view bytes);
    void receive(char* bytes, std::size_t size);
    void waitForSocket(short events);
    void drainOutput();
    bool hasExited() const;
    int reap();
    [[noreturn]] void failWithExitCause();

    const std::atomic<bool>& m_stop;
    bool m_traced;
    bool m_killed = false;
    int m_process = 0; ///< The recorder, if it is traced.
    Descriptor m_socket;
    Descriptor m_output;
    Descriptor m_errors;
    std::function<void(std::string_view)> m_printed;
    std::string m_lastErrors;
    std::string m_payload;
    double m_timeout = 0;
    std::chrono::steady_clock::time_point m_callStart;
};

} // namespace clscope::lab
