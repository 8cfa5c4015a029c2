#pragma once

#include "core/twin/source.h"

namespace clscope::instrument {

/// Gives the lines that came from files near the program the names of those, and their numbers there.
void locateFiles(const twin::Source& source, const std::vector<std::string>& includeFolders,
                 std::vector<twin::Line>& lines);

} // namespace clscope::instrument
