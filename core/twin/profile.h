#pragma once

#include "core/twin/signature.h"

#include <array>

/// What --profile-kernels finds out about one launch.
///
/// Sessions store these as their `fields()`, one after another. So a field can be added only at the end of
/// Profile.
namespace clscope::twin {

/// Work-items that follow one another in their group, and that a GPU runs in step.
inline constexpr std::uint32_t warpItems = 32;
/// The least that a GPU fetches from global memory.
inline constexpr std::uint32_t sectorBytes = 32;

/// The work that the source asks for. Every work-item is counted.
struct Counts {
    std::uint64_t flops = 0;
    std::uint64_t doubleFlops = 0;        ///< Those of `flops` that are in double precision.
    std::array<std::uint64_t, 5> bytes{}; ///< Read and written, by Space.

    std::uint64_t bytesIn(Space space) const { return bytes[static_cast<std::size_t>(space)]; }
    auto fields() { return std::tie(flops, doubleFlops, bytes); }
};

struct LineCounts : Counts {
    Line line;
    std::uint64_t executions = 0; ///< Of its most frequent statement. A loop's own line counts its rounds.

    auto fields() { return std::tuple_cat(std::tie(line, executions), Counts::fields()); }
};

/// How the addresses of one access fall within a warp. A *request* is one warp making the access once. Its
/// *cost* is the sectors that it touches in global memory, or its passes through the banks of local memory.
struct AccessPattern {
    std::uint32_t line = 0; ///< In Profile::lines.
    Space space = Space::Global;
    bool reads = false;
    bool writes = false;
    std::string object; ///< Empty if it can be one of several.
    int argument = -1;
    std::uint32_t bytes = 0;
    std::uint64_t executions = 0;

    // These are sums over the sampled warps.
    std::uint64_t requests = 0;
    std::uint64_t accesses = 0;
    std::uint64_t cost = 0;
    std::uint64_t leastCost = 0; ///< If the same bytes lay side by side.
    std::int64_t stride = 0;     ///< The bytes from most work-items to the next, or zero if there is no rule.
    std::uint64_t item = 0;      ///< The first work-item of the costliest request, as in Fault.

    /// One of those sums, estimated for the whole launch. An update counts as a read and a write.
    double inLaunch(std::uint64_t sampled) const {
        return accesses == 0 ? 0
                             : static_cast<double>(sampled) / static_cast<double>(accesses) *
                                   static_cast<double>(executions) * (reads + writes);
    }
    auto fields() {
        return std::tie(line, space, reads, writes, object, argument, bytes, executions, requests, accesses,
                        cost, leastCost, stride, item);
    }
};

/// An `if`, `switch` or loop at which the work-items of a sampled warp parted.
struct DivergentBranch {
    std::uint32_t line = 0;
    bool isLoop = false;
    /// Of Profile::operations, those in its branches, and an estimate of how many more would fit in the time
    /// that work-items wait there for the rest of their warp.
    std::uint64_t operations = 0;
    std::uint64_t idleOperations = 0;
    std::uint64_t item = 0; ///< One that waited.

    auto fields() { return std::tie(line, isLoop, operations, idleOperations, item); }
};

/// The most that a device was measured to do in a second. Zero where that failed.
struct Peaks {
    std::uint64_t flops = 0;
    std::uint64_t doubleFlops = 0;
    std::uint64_t memoryBytes = 0;
    std::uint64_t cacheBytes = 0; ///< Of global memory, when the nearest cache holds all of it.
    std::uint64_t localBytes = 0;
    std::uint64_t integerOperations = 0; ///< Sessions have it at the end of the Profile.

    auto fields() { return std::tie(flops, doubleFlops, memoryBytes, cacheBytes, localBytes); }
};

/// What sessions before format 2.2 do not say of a line.
struct LineWork {
    std::uint64_t integerOperations = 0;
    std::uint64_t atomics = 0;
    std::uint64_t weight = 0; ///< A guess at the time of its arithmetic, in additions.
    /// Of the device's clock, over the work-items that were timed. Only its share of all lines' means
    /// anything.
    std::uint64_t ticks = 0;

    auto fields() { return std::tie(integerOperations, atomics, weight, ticks); }
};

/// The launch and its device, as far as they decide how well the one fills the other.
struct Filling {
    std::uint64_t workItems = 0;
    std::uint64_t groupItems = 0;
    std::uint32_t computeUnits = 0;
    bool isGpu = false;

    auto fields() { return std::tie(workItems, groupItems, computeUnits, isGpu); }
};

/// What the driver's compiler made of the kernel. Only NVIDIA's tells.
struct Generated {
    /// Instructions that follow one another, and come from one line.
    struct Piece {
        std::uint32_t line = ~0U; ///< In Profile::lines, if it is any of them.
        std::string text;

        auto fields() { return std::tie(line, text); }
    };

    std::uint32_t registers = 0;  ///< Zero if nothing is known.
    std::uint32_t spillBytes = 0; ///< That a work-item stores because it has too few registers.
    std::uint32_t stackBytes = 0;
    std::uint64_t localBytes = 0; ///< Of a group, with its `local` arguments.
    std::uint32_t capability = 0; ///< NVIDIA's compute capability, times ten.
    std::vector<Piece> code;

    auto fields() { return std::tie(registers, spillBytes, stackBytes, localBytes, capability, code); }
};

struct Profile {
    Peaks peaks;
    std::uint64_t operations = 0; ///< Operators, accesses and builtins of every type, as a measure of work.
    /// What must cross the memory bus however good the caches are: for each argument the bytes read and the
    /// bytes written, but neither beyond its size.
    std::uint64_t distinctBytes = 0;
    std::vector<LineCounts> lines; ///< By file and number. Lines that never ran are among them.
    std::vector<AccessPattern> patterns;
    std::vector<DivergentBranch> divergentBranches;
    std::vector<LineWork> work; ///< One for each line.
    /// Those on global memory. A request's cost is its work-items, and its least cost their different
    /// addresses.
    std::vector<AccessPattern> atomics;
    Filling filling;
    Generated generated;
    std::string whyNotTimed; ///< Why its lines have no ticks, as a clause.

    auto fields() {
        return std::tie(peaks, operations, distinctBytes, lines, patterns, divergentBranches,
                        peaks.integerOperations, work, atomics, filling, generated, whyNotTimed);
    }
};

} // namespace clscope::twin
