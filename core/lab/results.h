#pragma once

#include "core/base/units.h"
#include "core/data/statistics.h"
#include "core/findings/rules.h"
#include "core/lab/worker/signature.h"
#include "core/twin/profile.h"

namespace clscope::lab {

/// A buffer as it is on the device now.
struct BufferStatus {
    std::string name;
    std::string parent;
    data::ElementType type;
    data::Shape shape;
    std::uint64_t bytes = 0;
    int references = 1; ///< The experiment's own; negative after an over-release.
    int mappings = 0;
    bool lingering = false; ///< Released, and kept by a sub-buffer.
    bool touched = false;
    bool output = false;    ///< A kernel may have written it.
    bool asAtFirst = false; ///< It was read back, and no byte of it had changed since it was made.
    /// Null while nothing has written it. Of a released buffer, its last contents.
    data::SharedArray contents;
    data::SharedArray previous; ///< After the run before the last.
    data::SharedArray expected;
    std::optional<data::Tolerance> tolerance; ///< Nothing for the automatic one.
    data::StructType layout;                  ///< Has no fields unless it holds structs.

    data::Tolerance toleranceAgainst(const data::Array& reference) const {
        return tolerance ? *tolerance : suggestedTolerance(type.scalar, reference);
    }
    /// Of its contents. Structs go by field.
    data::Agreement agreementWith(const data::SharedArray& reference) const;
    std::string describe() const; ///< "float4[480, 640]", "Body[1024]"
    std::string_view state() const { return references > 0 ? "held" : lingering ? "lingering" : "destroyed"; }
};

struct MemoryStatus {
    std::vector<BufferStatus> buffers;
    std::uint64_t requestedBytes = 0;
    std::uint64_t touchedBytes = 0;
    std::uint64_t residentBytes = 0; ///< Of the worker's process.

    const BufferStatus* find(std::string_view name) const;
};

struct Measurement {
    std::vector<Nanoseconds> times; ///< Sorted.
    bool repeated = false;          ///< False for the one launch that runs cold, with the checks.
    bool onHostClock = false;
    std::uint64_t bytes = 0;
    double flops = 0; ///< Of one launch, as the step states them; zero if it does not.

    Nanoseconds quantile(double share) const;
    Nanoseconds median() const { return quantile(0.5); }
    Nanoseconds spread() const { return quantile(0.75) - quantile(0.25); }
    double gigabytesPerSecond() const;
    double gigaflopsPerSecond() const;
    /// Whether its median is too close to another to tell which is faster, given the spreads of both.
    bool isWithinNoiseOf(Nanoseconds otherMedian, Nanoseconds otherSpread) const;
    /// "median 1.20 ms, spread 30.0 µs, 1.15 ms to 1.90 ms in 10 launches; 10.50 GB/s for 12 MiB"
    std::string describe() const;
};

/// A finding of the worker's session, with buffers under their names in the experiment.
struct Remark {
    findings::Rule rule{};
    findings::Severity severity{};
    std::string message;
    std::string advice;
};

struct StepResult {
    std::size_t index = 0;
    std::string title;
    std::string failure;      ///< Empty when it passed.
    std::string whyUnchecked; ///< Why the kernel checks, which were asked for, could not run.
    std::string outcome;      ///< Of an action on a buffer: "refcount 2, held".
    std::optional<Measurement> time;
    std::string printed;
    std::vector<Remark> findings;
    std::optional<twin::Profile> profile; ///< Of a launch, if that was asked for.

    /// The time of one launch without checks, for the profile. Zero if there was none.
    Nanoseconds plainTime() const { return time && time->repeated ? time->median() : 0; }
};

struct Check {
    std::string buffer;
    data::Agreement agreement;
    bool heldFromStart = false; ///< A kernel that does nothing would pass it too.
};

struct RunResult {
    std::string deviceId;
    std::string deviceName;
    Program program;
    std::vector<StepResult> steps; ///< Up to the one that failed.
    std::vector<Check> checks;
    std::vector<std::string> saved;
    MemoryStatus memory;
    std::string failure;       ///< The first thing that went wrong, in one line.
    data::Notes notes;         ///< What was rounded, padded or kept from an earlier run.
    bool workerKilled = false; ///< It failed because the worker or its recorder was ended from outside.

    /// Nothing went wrong. That alone does not show that it is right: see doubts().
    bool passed() const { return failure.empty(); }
    /// Whether some buffer had to change to be as expected.
    bool hasTellingCheck() const;
    /// Why the kernel checks did not run in each step where they could not, as clauses.
    data::Notes uncheckedSteps() const;
    /// Why a whole run in which nothing went wrong is still not known to be right, as clauses.
    data::Notes doubts() const;
};

} // namespace clscope::lab
