// Lists the devices, and makes the OpenCL calls of the lab. core/lab/worker is the other end.
#include "app/worker/detection.h"
#include "app/worker/open_device.h"
#include "core/base/error.h"
#include "core/base/wire.h"
#include "core/devices/devices.h"

#include <cstdio>
#include <fstream>
#include <thread>

#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

namespace clscope::lab {
namespace {

/// Moves all the bytes with read or write. Exits if the lab has closed its end.
template <typename Transfer, typename Byte>
void transferAll(Transfer transfer, Byte* bytes, std::size_t size) {
    while (size > 0) {
        const ssize_t moved = transfer(protocol::descriptor, bytes, size);
        if (moved < 0 && errno == EINTR)
            continue;
        if (moved <= 0)
            _exit(1);
        bytes += moved;
        size -= moved;
    }
}

/// Without this, a kernel that never ends would outlive a lab that crashed.
void exitWithTheLab() {
    std::thread([] {
        pollfd socket{protocol::descriptor, POLLRDHUP, 0};
        while (poll(&socket, 1, -1) <= 0) {
        }
        _exit(1);
    }).detach();
}

std::uint64_t residentBytes() {
    std::uint64_t size = 0;
    std::uint64_t resident = 0;
    std::ifstream("/proc/self/statm") >> size >> resident;
    return resident * sysconf(_SC_PAGESIZE);
}

class Server {
public:
    bool finished() const { return m_finished; }

    std::string answer(std::string_view message, std::string& payload) {
        const auto index = wire::take<std::size_t>(message);
        const auto request = wire::takeAlternative<protocol::Request>(message, index);
        try {
            return std::visit(
                [&](const auto& asked) { return encode(protocol::Outcome::Fine, serve(asked, payload)); },
                request);
        } catch (const Error& error) {
            payload.clear();
            return encode(protocol::Outcome::WrongRequest, std::string(error.what()));
        } catch (const WorkerLost& loss) {
            return encode(protocol::Outcome::DeviceLost, std::string(loss.what()));
        } catch (const std::exception& failure) {
            payload.clear();
            return encode(protocol::Outcome::CallFailed, std::string(failure.what()));
        }
    }

private:
    template <typename Reply>
    static std::string encode(protocol::Outcome outcome, Reply reply) {
        std::string bytes;
        wire::put(bytes, outcome);
        wire::put(bytes, reply);
        return bytes;
    }

    template <typename Request>
    typename Request::Reply serve(const Request& request, std::string& payload) {
        return m_device.value().serve(request, payload);
    }

    static std::string serve(const protocol::ListDevices& /*request*/, std::string& /*payload*/) {
        return devices::toJson(devices::detect());
    }

    protocol::Done serve(const protocol::OpenDevice& request, std::string& /*payload*/) {
        m_device.emplace(request.id);
        return {};
    }

    protocol::Checkpoint serve(const protocol::Settle& /*request*/, std::string& /*payload*/) {
        m_device.value().flush();
        return {++m_flushes, residentBytes()};
    }

    protocol::Done serve(const protocol::Quit& /*request*/, std::string& /*payload*/) {
        m_device.reset();
        m_finished = true;
        return {};
    }

    std::optional<OpenDevice> m_device;
    std::uint64_t m_flushes = 0;
    bool m_finished = false;
};

/// Answers the requests on protocol::descriptor until told to quit.
void serveRequests() {
    struct stat status{};
    if (fstat(protocol::descriptor, &status) != 0 || !S_ISSOCK(status.st_mode))
        throw Error("it is started by clscope, not by hand");
    exitWithTheLab();

    for (Server server; !server.finished();) {
        wire::Frame frame;
        transferAll(read, reinterpret_cast<char*>(&frame), sizeof frame);
        std::string message(frame.messageBytes, '\0');
        std::string payload(frame.payloadBytes, '\0');
        transferAll(read, message.data(), message.size());
        transferAll(read, payload.data(), payload.size());

        message = server.answer(message, payload);
        std::fflush(stdout); // What a kernel printed belongs before the reply.
        frame = {message.size(), payload.size()};
        transferAll(write, reinterpret_cast<const char*>(&frame), sizeof frame);
        transferAll(write, message.data(), message.size());
        transferAll(write, payload.data(), payload.size());
    }
}

} // namespace
} // namespace clscope::lab

int main() try { clscope::lab::serveRequests(); } catch (const std::exception& error) {
    std::fprintf(stderr, "clscope-worker: %s\n", error.what());
    return 2;
}
