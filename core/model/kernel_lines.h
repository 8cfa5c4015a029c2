#pragma once

#include "core/model/model.h"

namespace clscope::model {

/// The line of its program's source at which to show a kernel object, from 1. Zero if there is none.
int firstLineOf(const Model& model, ObjectId kernel);

} // namespace clscope::model
