#pragma once

#include "core/twin/source.h"

namespace clscope::instrument {

/// The driver gets source as text, without the name of its file. This looks near the program for files whose
/// whole text is part of the source, and gives their names and line numbers to the lines that came from them.
void locateFiles(const twin::Source& source, const std::vector<std::string>& includeFolders,
                 std::vector<twin::Line>& lines);

} // namespace clscope::instrument
