#pragma once

#include "core/model/statistics.h"
#include "core/query/repeats.h"

#include <stop_token>

/// A program's repeated steps, found from each thread's commands and their stacks.
namespace clscope::query {

/// It lasts from the start of its first command on the device to that of the next iteration. Where commands
/// have no times, those of their calls stand in.
struct Iteration {
    Nanoseconds from = 0;
    Nanoseconds to = 0;
    model::CommandId first;
    std::uint32_t launches : 31 = 0;
    bool isSlowedByTiming : 1 = false; ///< Taking its commands' times cost it over a twentieth.

    Nanoseconds length() const { return to - from; }
};

struct Loop {
    std::vector<Iteration> iterations; ///< In order. Never empty.
    Repeat::Role role = Repeat::Role::Main;
    model::ThreadId thread;
    model::KernelId kernel;    ///< The first that it launches, if any.
    model::TimeRange enqueued; ///< When its commands were.
    std::uint64_t launches = 0;
    Nanoseconds kernelTime = 0;
    bool followsWarmUp = false;      ///< Its first iteration is left out, as a part of the start.
    std::uint32_t usualLaunches = 0; ///< The median of its iterations.
    /// These leave out iterations that were slowed by timing, unless nearly all were.
    Nanoseconds lowerQuartile = 0, median = 0, upperQuartile = 0, p99 = 0;
    /// The medians of its first and last quarter. Zero if most of that was slowed by timing.
    Nanoseconds early = 0, late = 0;

    /// It runs inside the iterations of another, so its own leave gaps.
    bool isInner() const { return role == Repeat::Role::Inner; }
    model::TimeRange range() const { return {iterations.front().from, iterations.back().to}; }
    Nanoseconds span() const { return range().to - range().from; }
};

struct Loops {
    std::vector<Loop> all; ///< The longest first. Those of no account are left out.
    /// Of the longest that holds most of the launches or of their time, if any does.
    std::optional<std::size_t> leading;

    const Loop* lead() const { return leading ? &all[*leading] : nullptr; }
};

/// Of the commands that were enqueued in the range.
Loops findLoops(const model::Model& model, model::TimeRange range = {}, const std::stop_token& stop = {});

/// "2,000 iterations of 240 µs, 25 launches each"
std::string describeLoop(const Loop& loop);
/// Sentences on the leading loop's iterations that do more, on drift and on slow ones. Empty if they are
/// even.
std::string describeUnevenness(const model::Model& model, const Loop& loop);

} // namespace clscope::query
