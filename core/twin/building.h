#pragma once

#include "core/twin/twin.h"

#include <string>
#include <string_view>

/// What the layer and the debugger both need to have a driver build a twin.
namespace clscope::twin {

Target targetOf(bool isCpu, std::string_view extensions);

std::string optionsFor(const TwinRequest& request, const Twin& twin);

/// Without its place, which is in a source that the user never sees.
std::string firstErrorIn(const std::string& log);

} // namespace clscope::twin
