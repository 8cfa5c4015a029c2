#pragma once

#include "core/capture/instrument/program_twins.h"
#include "core/capture/instrument/written_map.h"
#include "core/capture/tracking/registry.h"

/// This stage's parts of the program's objects. A buffer has a WrittenMap, a kernel its KeptArguments, a
/// queue its QueueChecks, a context its Fingerprinters, and a command buffer its RecordedChecks.
namespace clscope::capture {

struct InstrumentedKernel {
    std::vector<ArgumentValue> arguments;
    std::map<cl_kernel_exec_info, std::string> settings;
};

/// The map of the buffer that holds an object's bytes, if that has one.
inline std::shared_ptr<WrittenMap> writtenMapOf(const TrackedPointer& object) {
    return object && api::isMemory(object->kind) ? object->root().parts.find<WrittenMap>() : nullptr;
}

} // namespace clscope::capture
