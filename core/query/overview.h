#pragma once

#include "core/query/device_walk.h"
#include "core/query/filter.h"
#include "core/query/loops.h"

#include <stop_token>

/// The totals of a session, or of the part of it that a time range and a filter leave.
namespace clscope::query {

/// The idle time that has one cause and one line.
struct IdleSite {
    TimeUse cause{};
    Nanoseconds time = 0;
    std::uint64_t count = 0;
    model::CallId call; ///< Of its longest stretch; see Stretch.
    model::CallId after;
};

/// How one device spent the time. The parts add up to Overview::span.
struct DeviceTime {
    model::ObjectId device;
    /// False when no command has times. The parts are then those of the busiest thread's time, and
    /// Wait includes the device's work.
    bool timed = false;
    bool estimated = false; ///< Some commands were not timed, so that all parts are estimates.
    std::array<Nanoseconds, timeUseCount> parts{};
    std::vector<IdleSite> sites; ///< The largest first.

    Nanoseconds operator[](TimeUse use) const { return parts[static_cast<std::size_t>(use)]; }
    Nanoseconds busy() const { return (*this)[TimeUse::Kernels] + (*this)[TimeUse::Transfers]; }
    Nanoseconds idle() const;
    Nanoseconds total() const;
    /// Without what is clscope's, or not asked for.
    Nanoseconds own() const { return total() - (*this)[TimeUse::Tracing] - (*this)[TimeUse::FilteredOut]; }
};

struct CallTotals {
    std::uint64_t count = 0; ///< Without callbacks.
    std::uint64_t failed = 0;
    std::array<std::uint64_t, api::functionCount> countByFunction{};
    std::array<Nanoseconds, api::functionCount> timeByFunction{};
};

/// The parts of a device's time within the leading loop, and before it.
struct LoopTime {
    DeviceTime loop;
    DeviceTime startUp;
};

struct Overview {
    Nanoseconds span = 0;            ///< Without what the recording skipped.
    bool narrowed = false;           ///< By a range or a filter.
    bool sampled = false;            ///< Every figure but `span` is an estimate; see sampleOverview().
    std::vector<DeviceTime> devices; ///< The busiest first. Never empty.
    std::vector<model::KernelStatistics> kernels;
    CallTotals calls;
    Loops loops; ///< None with a filter, or in an estimate.
    /// With a leading loop, one for each of `devices`.
    std::vector<LoopTime> loopTimes;
    std::vector<model::KernelStatistics> loopKernels;
};

/// One pass over the calls and commands in the range. Once stopped it returns soon, with any figures.
Overview takeOverview(const model::Model& model, model::TimeRange range = {}, const Filter& filter = {},
                      const std::stop_token& stop = {});

/// An estimate from slices spread over the range, which takes about as long for any session. Of a kernel it
/// has only the count and the total. None when the range is short enough for takeOverview() to be as quick.
std::optional<Overview> sampleOverview(const model::Model& model, model::TimeRange range,
                                       const Filter& filter);

} // namespace clscope::query
