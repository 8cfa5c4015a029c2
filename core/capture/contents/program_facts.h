#pragma once

#include "core/capture/contents/value_layout.h"
#include "core/twin/facts.h"

#include <map>

namespace clscope::capture {

/// What is known of one build of a program. It is guarded by the registry's mutex.
struct ProgramContents {
    std::map<cl_device_id, std::shared_ptr<const twin::Facts>> facts;
    std::map<std::pair<cl_device_id, std::string>, ParameterViews> views; ///< By kernel.
};

std::shared_ptr<ProgramContents> programContentsOf(const Launch& launch);
/// The handler for calls that build a program.
void beginProgramContents(Invocation& call);

/// The first launch from a program on a device asks clscope-compiler, and records the answer.
std::shared_ptr<const twin::Facts> factsOf(const Launch& launch, cl_device_id device);

} // namespace clscope::capture
