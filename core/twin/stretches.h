#pragma once

#include "core/twin/counters.h"
#include "core/twin/launch.h"
#include "core/twin/profile.h"

#include <span>

/// What a timing twin leaves in the place of a log. core/instrument/pass_time.cl is the device's side of
/// this.
///
/// Groups take turns at Setup::rows rows of Setup::columns words. A row begins with `clockWords`, which only
/// the device uses. Then each of Counters::stretches has the sum of its ticks, the readings of the clock that
/// those stand for, and, where one reading can be of a whole group, how often it ran. The first stretch is
/// empty, and so is the second, but for waiting for stores: they tell what the clock itself costs. On a GPU,
/// one in Setup::span groups is timed.
namespace clscope::twin {

inline constexpr std::uint32_t clockWords = 4, stretchWords = 3, emptyStretches = 2;

Setup planTiming(const Counters& counters, const Filling& filling);

/// Sets LineWork::ticks. Each of `runs` has the rows of one run from the same inputs, and the quickest
/// counts. False if the clock has told nothing.
bool addTicks(Profile& profile, const Counters& counters, const Setup& setup,
              std::span<const std::string> runs);

} // namespace clscope::twin
