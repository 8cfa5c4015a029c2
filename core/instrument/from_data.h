#pragma once

#include "core/instrument/taint.h"
#include "core/twin/twin.h"

/// What depends on the data in a kernel's buffers and images, and not on ids and arguments alone.
namespace clscope::instrument {

Taint taintOfData(const Survey& survey, const Origins& origins, const Flow& flow);

/// Sets ParameterUse::fillsList and ParameterUse::scatters.
void markChosenWrites(const Survey& survey, const Origins& origins, const Flow& flow, const Taint& fromData,
                      std::vector<twin::ParameterUse>& uses);

} // namespace clscope::instrument
