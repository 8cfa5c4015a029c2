#pragma once

#include "core/model/model.h"

namespace clscope::model {

/// What the program calls a memory object: the variable on the line that created it, or else the kernel's
/// parameter that it was first launched as. Empty when neither is known, and for other kinds of object.
std::string_view programsNameFor(const Model& model, ObjectId object);

/// Works out Stack::variable, by following helpers that return what they create up to their callers.
std::string_view variableOf(const Stack& stack);

/// Notes a new row of Model::launches for programsNameFor().
void noteFirstLaunches(Model& model, LaunchId launch);

} // namespace clscope::model
