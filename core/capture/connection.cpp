#include "core/capture/connection.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>

namespace clscope::capture {

SharedMemory* shared = nullptr;
Settings settings{};

bool connect() {
    // The path names a process id, which may be another process's by now, so nothing is written before the
    // check.
    const char* path = secure_getenv(memoryVariable);
    struct stat file{};
    if (!path || stat(path, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size != sizeof(SharedMemory))
        return false;
    const int descriptor = open(path, O_RDWR | O_CLOEXEC);
    void* memory = mmap(nullptr, sizeof(SharedMemory), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    close(descriptor);
    if (memory == MAP_FAILED)
        return false;
    madvise(memory, sizeof(SharedMemory), MADV_DONTDUMP);
    shared = static_cast<SharedMemory*>(memory);
    settings = shared->settings;
    return shared->layout == SharedMemory::thisLayout && recorderAlive();
}

bool recorderAlive() {
    const int result = pthread_mutex_trylock(&shared->recorderAlive);
    if (result == EOWNERDEAD)
        pthread_mutex_consistent(&shared->recorderAlive);
    if (result == 0 || result == EOWNERDEAD)
        pthread_mutex_unlock(&shared->recorderAlive);
    return result == EBUSY;
}

Slot* claimSlot() {
    for (;;) {
        bool someRetired = false;
        for (std::uint32_t index = 0; index < maxThreads; ++index) {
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
