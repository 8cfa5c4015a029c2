#pragma once

#include "core/session/description.h"

namespace clscope::session {

std::string toJson(const Recording& recording);
std::string toJson(const Ending& ending);
std::string toJson(const std::vector<Frame>& frames);

/// Unknown members are ignored, and missing ones keep their defaults. These throw Error on anything else.
void fromJson(std::string_view text, Recording& recording);
void fromJson(std::string_view text, Ending& ending);
void fromJson(std::string_view text, std::vector<Frame>& frames);

} // namespace clscope::session
