#pragma once

#include "core/debug/moves.h"
#include "core/debug/values.h"

#include <optional>
#include <string>

/// Where two runs of a launch part: on two devices, in two versions, or in two precisions.
namespace clscope::debug {

struct Difference {
    std::uint64_t step = 0; ///< Of the first run,
    twin::Line line;        ///< and so is this.
    std::string function;
    Value value;
    Value other;
    double relative = 0; ///< The greatest among its numbers.
};

struct Differences {
    std::optional<Triple> item; ///< None if the outputs are the same, and no work-item was asked for.
    std::string output;         ///< The first element that differs, with both values.
    std::optional<Difference> first;
    std::optional<Difference> firstLarge; ///< The first beyond the tolerance.
    std::uint64_t comparedSteps = 0;
    bool isCut = false; ///< The work-item has more steps.
    bool isInDouble = false;
};

/// Relative to the larger of two floating values. Whole numbers must be equal.
inline constexpr double differenceTolerance = 1e-5;

/// Compares a work-item's values, each with the one that the other run gave the same name for the same time.
/// Without `item` it takes the writer of the first element that differs.
Differences differencesOf(Replay& one, Replay& other, std::optional<Triple> item);

} // namespace clscope::debug
