#pragma once

#include "core/capture/instrument/program_twins.h"
#include "core/capture/instrument/written_map.h"
#include "core/capture/tracking/registry.h"

/// What this stage keeps with the program's objects. A buffer has a WrittenMap, a queue its QueueChecks, a
/// context its Fingerprinters, and a command buffer its RecordedChecks.
namespace clscope::capture {

struct InstrumentedProgram {
    std::string text;
    SourceUnits recalled; ///< The source of the binary that it was made from.
    /// By the device that it was built for. Null stands for all.
    std::map<cl_device_id, std::shared_ptr<ProgramTwins>> builds;

    std::shared_ptr<ProgramTwins> buildFor(cl_device_id device) const {
        const auto found = builds.find(builds.contains(device) ? device : nullptr);
        return found == builds.end() ? nullptr : found->second;
    }
};

struct InstrumentedKernel {
    std::vector<ArgumentValue> arguments;
    std::map<cl_kernel_exec_info, std::string> settings;
};

/// Null if it has none. The contents of the two structs above are guarded by the registry's mutex.
template <typename State>
std::shared_ptr<State> stateOf(const TrackedPointer& object) {
    const std::lock_guard lock(registry().mutex);
    return object ? std::static_pointer_cast<State>(object->instrumented) : nullptr;
}

inline void attach(const TrackedPointer& object, std::shared_ptr<void> state) {
    const std::lock_guard lock(registry().mutex);
    object->instrumented.swap(state);
}

/// Makes it if there is none yet.
template <typename State, typename... Arguments>
std::shared_ptr<State> stateMadeFor(const TrackedPointer& object, const Arguments&... arguments) {
    if (const std::shared_ptr<State> state = stateOf<State>(object))
        return state;
    const auto made = std::make_shared<State>(arguments...);
    const std::lock_guard lock(registry().mutex);
    if (!object->instrumented)
        object->instrumented = made;
    return std::static_pointer_cast<State>(object->instrumented);
}

/// The map of the buffer that holds an object's bytes, if that has one.
inline std::shared_ptr<WrittenMap> writtenMapOf(const TrackedPointer& object) {
    if (object && object->parent && api::isMemory(object->kind))
        return writtenMapOf(object->parent);
    return object && object->kind == ObjectKind::Buffer ? stateOf<WrittenMap>(object) : nullptr;
}

const twin::Compiler& twinCompiler();

} // namespace clscope::capture
