#pragma once

#include "core/query/overview.h"
#include "core/report/table.h"

/// One iteration of two runs' leading loops, which can be compared however many iterations each run has.
namespace clscope::compare {

struct IterationProfile {
    std::uint64_t iterations = 0;
    Nanoseconds lowerQuartile = 0, median = 0, upperQuartile = 0;
    // The others are means.
    double launches = 0;
    double calls = 0;
    double bytesMoved = 0;
    std::optional<Nanoseconds> busy, idle; ///< Of the busiest device. None without device times.
    bool estimated = false;
    std::map<std::string, Nanoseconds> kernels; ///< The device time of each.
};

/// None if no loop leads.
std::optional<IterationProfile> iterationOf(const model::Model& model, const query::Overview& overview);

/// Which times clscope has added no unlike costs to.
enum class LikeTimes : std::uint8_t { None, OfCommands, All };

/// The columns are what, before, after and the change.
report::Table iterationTable(const IterationProfile& before, const IterationProfile& after, LikeTimes like);

} // namespace clscope::compare
