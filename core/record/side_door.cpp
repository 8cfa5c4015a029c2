#include "core/record/side_door.h"

#include "core/record/process_status.h"
#include "core/session/side_door.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>

namespace clscope::record {

SideDoor::SideDoor(int memoryDescriptor)
    : m_memoryDescriptor(memoryDescriptor),
      m_socket(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)),
      m_name(fmt::format("clscope-{}-{:08x}", getpid(), std::random_device()())) {
    const session::SideDoorAddress address(m_name);
    if (bind(m_socket, address.get(), sizeof address) != 0 || listen(m_socket, SOMAXCONN) != 0)
        m_name.clear();
}

SideDoor::~SideDoor() {
    std::ranges::for_each(m_visitors, close);
    close(m_socket);
}

std::vector<std::string> SideDoor::answer() {
    for (int visitor = 0; (visitor = accept4(m_socket, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC)) >= 0;)
        admit(visitor);
    std::vector<std::string> reasons;
    std::erase_if(m_visitors, [&](int visitor) {
        std::array<char, 1024> reason{};
        const ssize_t size = recv(visitor, reason.data(), reason.size(), 0);
        if (size < 0 && errno == EAGAIN)
            return false;
        if (size > 0)
            reasons.emplace_back(reason.data(), size);
        close(visitor);
        return true;
    });
    return reasons;
}

/// Anyone on the machine can connect to an abstract socket, and the memory holds the program's data.
void SideDoor::admit(int visitor) {
    ucred peer{};
    socklen_t size = sizeof peer;
    const bool isOurs = getsockopt(visitor, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
                        (peer.uid == geteuid() || std::ranges::count(descendantsOf(getpid()), peer.pid) > 0);
    if (isOurs && session::DescriptorMessage(m_memoryDescriptor).send(visitor))
        m_visitors.push_back(visitor);
    else
        close(visitor);
}

} // namespace clscope::record
