#pragma once

#include "core/model/model.h"

/// The files that the recorder found programs' sources to be made of.
namespace clscope::model {

/// In the order of the source. Often there are none.
const std::vector<twin::SourceFile>& filesOf(const Model& model, ObjectId program);
const std::vector<twin::SourceFile>& filesOf(const Model& model, std::string_view source);

/// "move.cl", "common.cl, move.cl" or "move.cl and 3 more files"; empty if no file is known.
std::string fileNamesOf(const Model& model, ObjectId program);

/// Gives the lines of faults and profiles their files, where the recorder found those and the layer did not.
void placeKernelLines(Model& model);

} // namespace clscope::model
