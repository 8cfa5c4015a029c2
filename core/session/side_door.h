#pragma once

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <string_view>

/// What both ends of the recorder's socket agree on. The recorder sends the shared memory's descriptor. A
/// process that cannot use it answers with the reason.
namespace clscope::session {

inline constexpr const char* sideDoorVariable = "CLSCOPE_SOCKET";

struct SideDoorAddress {
    explicit SideDoorAddress(std::string_view name) {
        name.copy(&address.sun_path[1], sizeof address.sun_path - 1);
    }
    const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address); }

    sockaddr_un address{.sun_family = AF_UNIX};
};

/// A message of one byte that carries a descriptor.
class DescriptorMessage {
public:
    explicit DescriptorMessage(int descriptor = -1) {
        *CMSG_FIRSTHDR(&m_header) = {CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
        std::memcpy(CMSG_DATA(CMSG_FIRSTHDR(&m_header)), &descriptor, sizeof descriptor);
    }
    DescriptorMessage(const DescriptorMessage&) = delete;
    DescriptorMessage& operator=(const DescriptorMessage&) = delete;

    bool send(int socket) const { return sendmsg(socket, &m_header, MSG_NOSIGNAL) > 0; }
    /// Negative when none came.
    int receive(int socket) {
        int descriptor = -1;
        if (TEMP_FAILURE_RETRY(recvmsg(socket, &m_header, MSG_CMSG_CLOEXEC)) > 0 && CMSG_FIRSTHDR(&m_header))
            std::memcpy(&descriptor, CMSG_DATA(CMSG_FIRSTHDR(&m_header)), sizeof descriptor);
        return descriptor;
    }

private:
    char m_byte = 0;
    iovec m_data{&m_byte, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> m_control{};
    msghdr m_header{.msg_iov = &m_data,
                    .msg_iovlen = 1,
                    .msg_control = m_control.data(),
                    .msg_controllen = m_control.size()};
};

} // namespace clscope::session
