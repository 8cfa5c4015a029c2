#pragma once

#include "core/findings/finding.h"

namespace clscope::findings {

/// Replaces the warnings and notes about each library's own kernels, on memory that it made, with one note.
/// The program's author can't act on those. Errors stay, and so do warnings about the program's data, threads
/// and objects.
void mergeLibrariesWarnings(const model::Model& model, std::vector<Finding>& findings);

} // namespace clscope::findings
