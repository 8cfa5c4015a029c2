#pragma once

#include "core/model/replay/argument_resolver.h"

namespace clscope::model {

/// The object that a creating call made, worked out from its arguments, with its row of details added.
Object objectCreatedBy(Model& model, OpenCall& call, std::uint64_t address);

/// Whether a creating call gave the memory its first contents.
bool startsTouched(const Object& object);

} // namespace clscope::model
