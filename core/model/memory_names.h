#pragma once

#include "core/model/model.h"

namespace clscope::model {

/// The memory object that a user means by a name that any page shows: "3", "buffer 3", "buffer 3 (lap, 512
/// KiB)", its variable, or a kernel's parameter that it was passed as. Only a bare number needs the `kind`.
/// Of several with one name, it is the one that `launch` was given. Throws Error, which lists the candidates.
ObjectId memoryNamed(const Model& model, api::ObjectKind kind, std::string_view name, CommandId launch = {});

} // namespace clscope::model
