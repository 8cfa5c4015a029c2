#pragma once

#include "core/base/units.h"
#include "core/report/table.h"
#include "core/twin/profile.h"

#include <nlohmann/json_fwd.hpp>

/// One launch's profile, for `report` and for `run`. `time` is zero when it has none.
namespace clscope::report {

nlohmann::ordered_json profileJson(const twin::Profile& profile, Nanoseconds time);
/// Its busiest lines, each with its remarks in rows of their own.
Table lineTable(const twin::Profile& profile);
/// What bounds it, and a table of its busiest lines. `timing` is a sentence on where the time is from.
std::string profileText(const twin::Profile& profile, Nanoseconds time, const std::string& timing);

} // namespace clscope::report
