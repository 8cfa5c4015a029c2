#pragma once

#include "core/model/model.h"

namespace clscope::model {

/// A launch with its memory, as --capture-launch or --contents has kept it. None unless all its inputs were
/// kept. The launch of --capture-launch is always given, with a refusal if they were not.
std::optional<CapturedLaunch> keptLaunchOf(const Model& model, CommandId launch);

} // namespace clscope::model
