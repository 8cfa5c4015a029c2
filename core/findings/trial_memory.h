#pragma once

#include "core/model/model.h"

#include <set>

namespace clscope::findings {

/// Whether a call or a command failed for want of memory.
bool lacksMemory(int status);

/// The buffers by which a program finds out how much memory the device has. One line makes them and keeps
/// all, until that fails or they fill half of the device. They are only touched, so that a lazy driver must
/// find room for them, and then all are released.
std::set<model::ObjectId> findTrialMemory(const model::Model& model);

} // namespace clscope::findings
