#include "core/record/shared_region.h"

#include "core/base/error.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <csignal>
#include <cstring>
#include <utility>

namespace clscope::record {

using session::SharedMemory;

SharedRegion::SharedRegion(const session::Settings& settings)
    : m_descriptor(memfd_create("clscope", MFD_CLOEXEC)) {
    void* memory = MAP_FAILED;
    const auto previous = std::signal(SIGXFSZ, SIG_IGN); // `ulimit -f` applies to memory files too.
    if (m_descriptor >= 0 && ftruncate(m_descriptor, sizeof(SharedMemory)) == 0)
        memory = mmap(nullptr, sizeof(SharedMemory), PROT_READ | PROT_WRITE, MAP_SHARED, m_descriptor, 0);
    const int problem = errno;
    std::signal(SIGXFSZ, previous);
    if (memory == MAP_FAILED) {
        close(m_descriptor);
        throw Error(
            fmt::format("cannot reserve {} of address space to share with the program ({}); see ulimit -v "
                        "and ulimit -f",
                        formatBytes(sizeof(SharedMemory)), std::strerror(problem)));
    }
    fchmod(m_descriptor, S_IRUSR | S_IWUSR);

    m_memory = static_cast<SharedMemory*>(memory); // Zeros are its initial state, and stay untouched.
    m_memory->layout = SharedMemory::thisLayout;
    m_memory->settings = settings;
    pthread_mutexattr_t attributes{};
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&m_memory->recorderAlive, &attributes);
    pthread_mutexattr_destroy(&attributes);
    pthread_mutex_lock(&m_memory->recorderAlive);
}

SharedRegion::~SharedRegion() {
    stopReading();
    munmap(m_memory, sizeof(SharedMemory));
    close(m_descriptor);
}

std::string SharedRegion::path() const {
    return fmt::format("/proc/{}/fd/{}", getpid(), m_descriptor);
}

void SharedRegion::stopReading() {
    if (std::exchange(m_reading, false))
        pthread_mutex_unlock(&m_memory->recorderAlive);
}

} // namespace clscope::record
