#pragma once

#include "core/query/filter.h"

#include <stop_token>

/// What the program's functions cost, by the stacks of their OpenCL calls.
namespace clscope::query {

enum class Cost : std::uint8_t { DeviceTime, HostWaiting, BytesMoved, Allocated, Peak, Leaked };

struct CostInfo {
    Cost cost;
    std::string_view key; ///< The value of `export --cost`.
    std::string_view title;
    bool isTime; ///< In nanoseconds, or else in bytes.
    std::string_view explanation;
};

inline constexpr std::array costs{
    CostInfo{Cost::DeviceTime, "device-time", "Device time", true,
             "How long the commands enqueued here ran on the device"},
    CostInfo{Cost::HostWaiting, "host-waiting", "Host waiting", true,
             "Time in clFinish, clWaitForEvents and blocking commands"},
    CostInfo{Cost::BytesMoved, "bytes-moved", "Bytes moved", false, "Bytes read, written, copied and mapped"},
    CostInfo{Cost::Allocated, "allocated", "Allocated", false,
             "The size of all buffers, images and allocations created here"},
    CostInfo{Cost::Peak, "peak", "At the peak", false,
             "Of those, the ones alive when the most memory was requested"},
    CostInfo{Cost::Leaked, "leaked", "Leaked", false,
             "Of those, the ones still held when their process exited"},
};

struct Costs {
    std::array<std::uint64_t, costs.size()> values{};

    std::uint64_t& operator[](Cost cost) { return values[static_cast<std::size_t>(cost)]; }
    std::uint64_t operator[](Cost cost) const { return values[static_cast<std::size_t>(cost)]; }
    Costs& operator+=(const Costs& other);
};

/// What the calls of one function, or the launches of one kernel, cost from one stack.
struct StackCost {
    model::CallId call; ///< The first of them.
    model::KernelId kernel;
    Costs costs;
};

struct StackCosts {
    std::vector<StackCost> stacks;
    bool estimated = false; ///< Device times include estimates for commands that were not timed.
};

/// One pass over the session. Once stopped it returns soon, with any costs.
StackCosts costsByStack(const model::Model& model, model::TimeRange range = {}, const Filter& filter = {},
                        const std::stop_token& stop = {});

/// The first moment in the range at which the most bytes were requested.
Nanoseconds peakWithin(const model::Model& model, model::TimeRange range);

struct CallNode {
    enum class Kind : std::uint8_t { Function, Call, Kernel };

    std::string name;
    Kind kind = Kind::Function;
    std::string place;  ///< "main.c:31", where the line tells it from others of its name; else empty.
    Costs costs;        ///< With those of its children.
    model::CallId call; ///< One of the calls that it stands for,
    int frame = -1;     ///< and the frame of that call's stack that shows its source, if any.
    model::KernelId kernel;
    std::uint32_t parent = 0;
    std::vector<std::uint32_t> children;
};

/// The first node is the root, which has the totals. A parent comes before its children.
using CallTree = std::vector<CallNode>;

enum class Direction : std::uint8_t {
    TopDown, ///< From the outermost function to the OpenCL calls and kernels.
    BottomUp ///< From the OpenCL calls and kernels to their callers.
};

CallTree buildCallTree(const model::Model& model, const StackCosts& stackCosts, Direction direction);

} // namespace clscope::query
