#pragma once

#include "core/model/statistics.h"
#include "core/query/roofline.h"

namespace clscope::query {

/// The launches of one program's kernel with one size on one device, and what one of them does.
struct KernelProfile {
    std::size_t counted = 0; ///< In Model::countedLaunches: the one that stands for them.
    model::KernelId kernel;
    model::CommandId first;
    std::uint64_t launches = 0;
    Nanoseconds totalTime = 0; ///< Of those with a time of their own: measured, and run without checks.
    std::uint64_t timedLaunches = 0;
    /// Whether all that were counted did about the same work. If so `time` is the median of all that are
    /// timed, and otherwise the counted launch's own. It is zero if there is none.
    bool isSteady = true;
    Nanoseconds time = 0;

    const twin::Profile& countsIn(const model::Model& model) const { return model.countedLaunches[counted]; }
};

/// For launches in the range that pass the filter. The longest total time comes first.
std::vector<KernelProfile> kernelProfiles(const model::Model& model, model::TimeRange range = {},
                                          const model::CommandFilter& keep = {});

/// "1024×1024 in groups of 16×16"
std::string describeSize(const model::Model& model, const KernelProfile& profile);
/// Where its time comes from, or why it has none.
std::string describeTime(const model::Model& model, const KernelProfile& profile);

} // namespace clscope::query
