#pragma once

#include "core/query/filter.h"
#include "core/query/places.h"

/// What commands move and use, by where they come from.
namespace clscope::query {

/// The positions [first, second) of the commands that were enqueued within the range.
std::pair<std::size_t, std::size_t> commandsWithin(const model::Model& model, model::TimeRange range);

/// model::transferBytes() for many commands: the arguments that a loop repeats are decoded once.
class TransferSizes {
public:
    explicit TransferSizes(const model::Model& model) : m_model(model) {}

    std::uint64_t operator()(model::CommandId command);
    /// Zero for a fill or an unmap, whose bytes come from nowhere or were counted with the map.
    std::uint64_t moved(model::CommandId command);

private:
    struct Known {
        model::CallId call;
        std::uint64_t bytes = 0;
    };

    const model::Model& m_model;
    std::array<Known, 64> m_known{};
};

/// The transfers of one kind that one line makes to or from one buffer or image. Those that one stack creates
/// over and over count as one.
struct TransferGroup {
    api::CommandKind kind{};
    model::CommandId first;
    std::uint64_t objects = 0;
    std::uint64_t bytes = 0;
    double bytesPerSecond = 0; ///< Of the measured ones.
    model::DeviceTimes times;  ///< Only the counts and the total.
};

/// The most device time first, and then the most bytes.
std::vector<TransferGroup> transferGroups(const model::Model& model, model::TimeRange range = {},
                                          const Filter& filter = {});
/// Accepts the transfers in the same group as `member`.
model::CommandFilter inGroupOf(const model::Model& model, model::CommandId member);

/// For each kernel's name, the most local memory that a launch used: the kernel's own and its `local`
/// arguments.
std::map<std::string, std::uint64_t> localMemoryByKernel(const model::Model& model);

} // namespace clscope::query
