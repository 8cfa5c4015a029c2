#include "core/capture/connection.h"

#include "core/base/wire.h"
#include "core/session/side_door.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

namespace clscope::capture {

using namespace session;

SharedMemory* shared = nullptr;
Settings settings{};

namespace {

/// The rings that this process can use: all of them, unless its address space is limited.
std::size_t usableRings = 0;

int openByPath() {
    // The path names a process id, which may be another process's by now.
    const char* path = secure_getenv(memoryVariable);
    struct stat file{};
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size != sizeof(SharedMemory))
        return -1;
    return open(path, O_RDWR | O_CLOEXEC);
}

/// Takes over the descriptor. Gives null, or why the process cannot be recorded.
const char* mapMemory(int descriptor) {
    // Under `ulimit -v` the rings of a thousand threads would take address space that the program needs.
    rlimit limit{};
    getrlimit(RLIMIT_AS, &limit);
    usableRings = std::clamp<std::size_t>(limit.rlim_cur / 16 / sizeof(Ring), 1, maxThreads);
    const std::size_t bytes = sizeof(SharedMemory) - (maxThreads - usableRings) * sizeof(Ring);
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    close(descriptor);
    if (memory == MAP_FAILED)
        return " had no address space left for clscope's buffers. Raise ulimit -v.";
    madvise(memory, bytes, MADV_DONTDUMP);
    shared = static_cast<SharedMemory*>(memory);
    if (shared->layout != SharedMemory::thisLayout)
        return " loaded a library of another version of clscope. Take that out of OPENCL_LAYERS.";
    settings = shared->settings;
    return nullptr;
}

bool connectBySideDoor() {
    const char* name = secure_getenv(sideDoorVariable);
    const SideDoorAddress address(name ? name : "");
    const int door = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    const timeval patience{.tv_sec = 5};
    setsockopt(door, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    const int descriptor =
        name && ::connect(door, address.get(), sizeof address) == 0 ? DescriptorMessage().receive(door) : -1;
    const char* problem = descriptor < 0 ? " got no answer from clscope in time." : mapMemory(descriptor);
    if (problem) {
        const std::string reason = std::string(program_invocation_short_name) + problem;
        send(door, reason.data(), reason.size(), MSG_NOSIGNAL);
    }
    close(door);
    return !problem;
}

} // namespace

bool connect() {
    if (!secure_getenv(memoryVariable))
        return false;
    const int descriptor = openByPath();
    return ((descriptor >= 0 && !mapMemory(descriptor)) || connectBySideDoor()) && recorderAlive();
}

const api::OtherDevice& otherDevice() {
    static const auto* device = [] {
        std::string_view bytes(settings.otherDevice.data(), settings.otherDevice.size());
        return new api::OtherDevice(wire::take<api::OtherDevice>(bytes));
    }();
    return *device;
}

bool recorderAlive() {
    const int result = pthread_mutex_trylock(&shared->recorderAlive);
    if (result == EOWNERDEAD)
        pthread_mutex_consistent(&shared->recorderAlive);
    if (result == 0 || result == EOWNERDEAD)
        pthread_mutex_unlock(&shared->recorderAlive);
    return result == EBUSY;
}

ThreadSlot* claimSlot() {
    for (;;) {
        bool someRetired = false;
        for (std::uint32_t index = 0; index < usableRings; ++index) {
            SlotState state = SlotState::Free;
            if (shared->slots[index].state.compare_exchange_strong(state, SlotState::Claimed)) {
                std::uint32_t inUse = shared->slotsInUse.load();
                while (inUse <= index && !shared->slotsInUse.compare_exchange_weak(inUse, index + 1)) {
                }
                return &shared->slots[index];
            }
            someRetired |= state == SlotState::Retired;
        }
        if (!someRetired || !recorderAlive())
            return nullptr;
        shared->wakeRecorder();
        usleep(200);
    }
}

} // namespace clscope::capture
