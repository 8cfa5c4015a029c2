#pragma once

#include "core/model/model.h"

/// Totals over a session's commands. Each function is one pass over them.
namespace clscope::model {

/// Device times of a group of commands.
struct DeviceTimes {
    std::uint64_t count = 0;    ///< Accepted commands: exact.
    std::uint64_t measured = 0; ///< Those with times. With none, show "not available" for all that follows.
    Nanoseconds total = 0;
    /// `total` includes estimates for commands that --device-timing left out. Say so wherever it is shown.
    bool estimated = false;
    bool instrumented = false; ///< Some ran with the checks of --check-kernels. Say so too.
    // Of the measured commands:
    Nanoseconds min = 0, lowerQuartile = 0, median = 0, upperQuartile = 0, p99 = 0, max = 0;

    /// To the counts and the total.
    void add(const Command& command) {
        ++count;
        measured += command.measured() ? 1 : 0;
        total += command.hasTimes() ? command.duration.ns() : 0;
        estimated |= command.estimated();
    }
};

struct TimeRange {
    Nanoseconds from = 0;
    Nanoseconds to = never;

    bool contains(Nanoseconds time) const { return time >= from && time <= to; }
    bool operator==(const TimeRange&) const = default;
};

/// Empty for all.
using CommandFilter = std::function<bool(CommandId)>;

struct KernelStatistics {
    std::string name;
    KernelId kernel; ///< The first of that name.
    DeviceTimes times;
};
/// Whether its device time may be that of a checked copy of its kernel.
bool isInstrumented(const Model& model, CommandId command);
/// How many launches of each kernel ran under --check-kernels. Their device times are those of the checks.
std::map<std::string, std::uint64_t> checkedLaunchesByKernel(const Model& model);
/// By name, for launches enqueued within `range`; the largest total first.
std::vector<KernelStatistics> kernelStatistics(const Model& model, TimeRange range = {},
                                               const CommandFilter& keep = {});

struct TransferStatistics {
    api::CommandKind kind{};
    std::uint64_t bytes = 0;
    double bytesPerSecond = 0; ///< Of the measured ones.
    DeviceTimes times;
};
/// For each of read, write, copy, fill, map and unmap that occurs.
std::vector<TransferStatistics> transferStatistics(const Model& model, TimeRange range = {},
                                                   const CommandFilter& keep = {});

struct ErrorCount {
    int code = 0;
    api::Function function{};
    std::uint64_t count = 0;
    CallId first;
};
/// Failed calls and commands by code and function, the most frequent first.
std::vector<ErrorCount> errorCounts(const Model& model, TimeRange range = {},
                                    const std::function<bool(CallId)>& keep = {});

Nanoseconds timeInBuilds(const Model& model);

} // namespace clscope::model
