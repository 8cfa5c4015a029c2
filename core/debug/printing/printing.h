#pragma once

#include "core/debug/differences.h"
#include "core/debug/explanation.h"
#include "core/debug/state.h"
#include "core/report/json.h"

#include <string>
#include <vector>

/// What `clscope explain` and `clscope debug` print.
namespace clscope::debug {

report::Json jsonOf(const Value& value);
report::Json jsonOf(const model::Model& model, const Explained& explained);
report::Json jsonOf(const Step& step);
report::Json jsonOf(const std::vector<EndlessLoop>& loops);
report::Json jsonOf(const Differences& differences);

// Each line of these ends with a line break.
std::string textOf(const Explained& explained);
std::string textOf(const Step& step);
std::string textOf(const Grid& grid, const std::vector<EndlessLoop>& loops);
std::string textOf(const Grid& grid, const Differences& differences, const std::string& otherRun);

/// "7, 9, 12 and 40 more"
std::string listOf(const Grid& grid, const std::vector<Triple>& items, std::uint64_t count);

} // namespace clscope::debug
