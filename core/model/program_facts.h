#pragma once

#include "core/model/model.h"

namespace clscope::model {

/// The build of its program that a kernel object comes from. Null if none was recorded.
const Build* buildOf(const Model& model, ObjectId kernel);

/// What clscope-compiler said of that build while the program ran, for this device if it was asked for it.
/// Null if it was not asked.
const twin::Facts* recordedFactsOf(const Model& model, ObjectId kernel, ObjectId device = {});

/// A kernel object's parameters. Where the driver does not describe them, as for a cached binary, they have
/// the names and the address spaces that the compiler found.
std::vector<KernelParameter> parametersOf(const Model& model, ObjectId kernel);

/// Where the file that a program's text was read from may lie.
std::vector<std::string> sourceFoldersOf(const session::Recording& recording);

/// The source that a kernel object was built from: several units if it was linked, none if it is not known.
/// It has the headers that were kept, and the folders where its files may lie.
std::vector<twin::Source> sourcesOf(const Model& model, ObjectId kernel);

} // namespace clscope::model
