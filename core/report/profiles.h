#pragma once

#include "core/base/units.h"
#include "core/report/table.h"
#include "core/twin/profile.h"

#include <nlohmann/json_fwd.hpp>

/// One launch's profile, for `report` and for `run`. `time` is zero when it has none.
namespace clscope::report {

nlohmann::ordered_json profileJson(const twin::Profile& profile, Nanoseconds time);
/// Its registers, spills and occupancy, each null where it is not known.
nlohmann::ordered_json resourcesJson(const twin::Profile& profile);
/// The lines that take longest, each with its remarks in rows of their own.
Table lineTable(const twin::Profile& profile);
/// What bounds it, what it does and what it uses, a paragraph each. `timing` is a sentence on where the time
/// is from.
std::vector<std::string> profileSentences(const twin::Profile& profile, Nanoseconds time,
                                          const std::string& timing);
/// Those, and then that table.
std::string profileText(const twin::Profile& profile, Nanoseconds time, const std::string& timing);

} // namespace clscope::report
