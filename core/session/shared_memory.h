#pragma once

#include "core/session/description.h"
#include "core/session/record.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <ctime>

/// The memory through which traced threads hand records to the recorder.
///
/// The recorder owns one anonymous memory file, which every traced process maps by its path in /proc. It has
/// no name to leave behind, needs no /dev/shm and no inherited descriptor, and outlives a process that
/// crashes. Each thread claims a slot: a ring with one writer and one reader. Publishing a record is one
/// store. Only pages that were written take memory, so the cost is at most 2 MiB for each thread that calls
/// OpenCL.
namespace clscope::session {

inline constexpr const char* memoryVariable = "CLSCOPE_MEMORY";
inline constexpr const char* layersVariable = "CLSCOPE_LAYERS"; ///< A copy of OPENCL_LAYERS.

/// Kinds that the recorder consumes. All others are a Kind, and go into the session as they are.
enum class Message : std::uint8_t {
    Fragment = 200, ///< Words that belong in front of the next record's.
    ThreadStart,    ///< process serial, pid, PID namespace, tid, name, command line
    StackFrames,    ///< Defines the header's stack number. Each frame: language, offset or line, two blobs.
    Exiting,
    LargeBlob, ///< Bytes to store apart. Their number and size are added to the end of the next record.
};

struct RecordHeader {
    std::uint16_t function;
    std::uint16_t count; ///< Of the words that follow.
    std::uint32_t kind : 8;
    std::uint32_t stack : 24; ///< Numbered by the thread, from 1.
    std::uint64_t ticks;
};
inline constexpr std::size_t headerWords = 2;
static_assert(sizeof(RecordHeader) == headerWords * sizeof(Word));

inline constexpr std::size_t maxThreads = 1024; ///< At one time, over all processes.
inline constexpr std::size_t ringWords = 1 << 18;
inline constexpr std::size_t maxRecordWords = 1 << 11;
inline constexpr std::size_t maxBlobBytes = 16 << 20;

enum class SlotState : std::uint32_t { Free, Claimed, Retired };

struct ThreadSlot {
    alignas(128) std::atomic<std::uint64_t> head; ///< Words published.
    std::atomic<std::uint64_t> overheadTicks;
    alignas(128) std::atomic<std::uint64_t> tail; ///< Words consumed.
    std::atomic<SlotState> state;
};

/// A record starts at its position modulo ringWords, and runs on into the slack instead of wrapping.
using Ring = std::array<Word, ringWords + maxRecordWords>;

struct Settings : Modes {
    bool useCycleCounter;
    std::array<char, 256> captureKernel;
    std::uint64_t captureNth;
    std::array<char, 4096> compiler;       ///< The path of clscope-compiler.
    std::array<char, 4096> replacedSource; ///< The paths of --replace-source
    std::array<char, 4096> newSource;      ///< and of --with-source, or empty.
    std::array<char, 32768> otherDevice;   ///< An api::OtherDevice as wire::put() has it. Zeros read as none.
    /// Tells the binaries of a source that was replaced, or built as another device, from any other run's.
    std::uint32_t runMark;
};

inline Nanoseconds monotonicNow() {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

struct SharedMemory {
    static constexpr std::uint64_t thisLayout = 0x636c'7363'6f70'0006;

    std::uint64_t layout;
    Settings settings;
    std::atomic<std::uint64_t> replacedSources; ///< How often --replace-source has found its text.
    /// Robust, and held by the recorder for as long as it reads: whoever can take it knows that it has
    /// stopped.
    pthread_mutex_t recorderAlive;
    std::atomic<Nanoseconds> skipsUntil; ///< By monotonicNow(). Zero while the recorder keeps commands.
    /// Under --max-size, counts the eighths of that size that have been written. The last four are never
    /// dropped. Otherwise it stays zero.
    std::atomic<std::uint64_t> eighthsOfCap;
    alignas(128) std::atomic<std::uint32_t> doorbell;
    std::atomic<std::uint32_t> slotsInUse; ///< No slot from here on was ever claimed.
    std::atomic<std::uint32_t> serials;    ///< Numbers processes and threads.
    std::atomic<std::uint64_t> droppedCalls;
    std::atomic<std::uint64_t> capturedKernelLaunches;
    std::atomic<std::uint64_t> keptContentBytes;
    std::array<ThreadSlot, maxThreads> slots;
    std::array<Ring, maxThreads> rings;

    /// Whether the session will lack the commands that are enqueued now. They need no times and no measuring.
    bool isSkipping() const {
        const Nanoseconds until = skipsUntil.load(std::memory_order_relaxed);
        return until != 0 && monotonicNow() < until;
    }

    void wakeRecorder() {
        doorbell.store(1);
        syscall(SYS_futex, &doorbell, FUTEX_WAKE, 1, nullptr, nullptr, 0);
    }

    void waitForDoorbell(Nanoseconds atMost) {
        const timespec timeout{0, atMost};
        syscall(SYS_futex, &doorbell, FUTEX_WAIT, 0, &timeout, nullptr, 0);
        doorbell.store(0);
    }
};

/// The cycle counter costs less than half of a clock reading. The recorder turns either into session time.
inline std::uint64_t readTicks([[maybe_unused]] bool useCycleCounter) {
#ifdef __x86_64__
    if (useCycleCounter) [[likely]]
        return __builtin_ia32_rdtsc();
#endif
    return static_cast<std::uint64_t>(monotonicNow());
}

} // namespace clscope::session
