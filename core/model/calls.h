#pragma once

#include "core/api/signature.h"
#include "core/base/units.h"
#include "core/model/ids.h"

#include <algorithm>

/// The rows that there are millions of. Their sizes decide how large a session fits in memory.
namespace clscope::model {

using api::Meaning;

/// A duration in 32 bits: exact to the nanosecond up to 1.07 s, to the microsecond up to 17 minutes, and so
/// on.
class Span {
public:
    constexpr Span() = default;
    constexpr explicit Span(Nanoseconds duration) {
        duration = std::max<Nanoseconds>(duration, 0);
        std::uint32_t scale = 0;
        for (; duration > mask && scale < 3; ++scale)
            duration /= 1000;
        m_bits = scale << 30 | static_cast<std::uint32_t>(std::min(duration, mask));
    }
    constexpr Nanoseconds ns() const { return (m_bits & mask) * units[m_bits >> 30]; }

private:
    static constexpr Nanoseconds mask = (1 << 30) - 1;
    static constexpr std::array<Nanoseconds, 4> units{1, 1'000, 1'000'000, 1'000'000'000};
    std::uint32_t m_bits = 0;
};

/// A call by the program, or a callback into it. Rows are in order of `start`.
struct Call {
    Nanoseconds start = 0;
    Span duration;               ///< Zero until it has returned; see endOf().
    std::uint32_t arguments = 0; ///< Read them with Arguments.
    StackId stack;               ///< None when no stack was taken.
    /// What the call is about: what it created, launched, transferred to or from, or else its first handle.
    ObjectId subject;
    ThreadId thread;
    std::int16_t status = 0;
    api::Function function : 9 {};
    std::uint16_t depth : 5 = 0; ///< How many calls and callbacks were in progress on its thread.
    bool returned : 1 = false;
    bool blocking : 1 = false; ///< clFinish, clWaitForEvents or a blocking command.

    bool failed() const { return status != 0; }
    const api::Signature& signature() const { return api::signature(function); }
    api::Role role() const { return signature().effect.role; }
};
static_assert(sizeof(Call) == 32 && api::functionCount <= 1 << 9);

enum class Timing : std::uint8_t {
    Pending, ///< Asked for, and not in yet. It stays so when the program ends first.
    Measured,
    Estimated,    ///< Left out by --device-timing, and worked out from others like it. Say so wherever it is
                  ///< shown.
    NotAvailable, ///< The driver gave no timestamps, or fake ones.
    NotTaken      ///< Left out and not estimated, or the enqueue failed or never returned.
};

/// Work put on a queue: one row for each enqueue call, failed ones too, in the order of those calls. When the
/// call runs a command buffer, a row for each of its commands comes first, with the same `call`.
struct Command {
    Nanoseconds start = 0; ///< On the host's clock.
    Span sinceQueued;      ///< From CL_PROFILING_COMMAND_QUEUED to the start.
    Span sinceSubmitted;
    Span duration;
    CallId call;
    ObjectId queue;
    ObjectId event;  ///< None unless the program asked for one.
    LaunchId launch; ///< For a kernel.
    /// The call's error, or the negative execution status that the command ended with.
    std::int16_t status = 0;
    api::CommandKind kind = api::CommandKind::None;
    Timing timing : 3 = Timing::NotTaken;
    bool accepted : 1 = false; ///< The enqueue call returned CL_SUCCESS.
    bool finished : 1 = false; ///< Known to be over, from its event or from a host wait.
    /// It is one of a command buffer's, and has its arguments in the call that recorded it: see
    /// definitionOf(). Drivers give these no times.
    bool recorded : 1 = false;
    bool skipped : 1 = false; ///< It was enqueued in a part of the run that is not kept; see skips.h.

    bool measured() const { return timing == Timing::Measured; }
    bool estimated() const { return timing == Timing::Estimated; }
    /// Whether its start and duration mean anything.
    bool hasTimes() const { return measured() || estimated(); }
    Nanoseconds queued() const { return start - sinceQueued.ns(); }
    Nanoseconds submitted() const { return start - sinceSubmitted.ns(); }
    Nanoseconds end() const { return start + duration.ns(); }
};
static_assert(sizeof(Command) == 40);

/// A kernel argument as it stood at a launch.
struct Binding {
    CallId setBy;    ///< The last successful clSetKernelArg*, which has the value. None if it was never set.
    ObjectId object; ///< The buffer, image, pipe, SVM allocation or sampler, if it is one.
};

/// A kernel with its arguments and size. Consecutive launches that are alike share a row.
struct Launch {
    ObjectId kernelObject;
    KernelId kernel;
    std::uint32_t firstBinding = 0; ///< In Model::bindings, by argument index.
    std::uint32_t bindingCount = 0;
    std::uint64_t workItems = 0;
    std::uint64_t groupItems = 0; ///< Zero when the driver chose the local size.
};

} // namespace clscope::model
