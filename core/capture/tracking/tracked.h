#pragma once

#include "core/capture/invocation.h"
#include "core/capture/tracking/parts.h"

#include <exception>
#include <memory>

/// What the layer knows of the program's objects while it runs.
namespace clscope::capture {

/// One reference of the layer's own to an event, shared by whatever waits for it.
using SharedEvent = std::shared_ptr<_cl_event>;
SharedEvent adoptEvent(cl_event event);

/// Where bytes are on the device: in a buffer, or at an SVM address.
struct Storage {
    cl_mem buffer = nullptr;
    Word offset = 0; ///< The address, without a buffer.

    Storage operator+(Word bytes) const { return {buffer, offset + bytes}; }
    Storage operator-(Word bytes) const { return {buffer, offset - bytes}; }
};

inline constexpr Word usualFrontGuard = 4096; ///< A multiple of every device's alignment for sub-buffers.

/// Commands that may be writing a memory object. Comparing its contents before and after a launch proves
/// something only while no other command can run beside that launch.
struct Writers {
    int pending = 0;
    cl_command_queue queue = nullptr; ///< Of the latest.
    bool unordered = false;           ///< Those pending may run side by side.
    unsigned epoch = 0;               ///< Counts those that may have run beside their predecessor.
};

struct Tracked;
using TrackedPointer = std::shared_ptr<Tracked>;

struct KernelArgument {
    TrackedPointer object;
    bool isPlainValue = false;
    bool writable = true;
    std::uint8_t elementBytes = 1;
    bool isBoundsChecked = false; ///< By the kernel's twin, in one launch.
};

/// A kernel with its arguments as they were set at that moment.
struct Launch {
    TrackedPointer kernel;
    std::vector<KernelArgument> arguments;
    Word shape = 0;         ///< Equal for launches of one kernel with the same global size.
    std::uint32_t step = 0; ///< Its place in a command buffer, from 1. Zero outside one.
};

/// What a command does, or all the commands of a command buffer.
struct Work {
    std::vector<TrackedPointer> used;
    std::vector<TrackedPointer> written;         ///< All that may be,
    std::vector<TrackedPointer> transferTargets; ///< and of those, what is not a kernel's to write.
    std::vector<Launch> launches;
};

struct KernelState {
    std::string name;
    std::vector<KernelArgument> arguments;
};

struct CommandBufferState {
    std::vector<cl_command_queue> queues;
    std::uint32_t steps = 0;
    Work work;
};

/// An object that the program created. All but its constants are guarded by the registry's mutex.
struct Tracked {
    ObjectKind kind{};
    Function createdBy{};
    bool quarantined = false; ///< A stage has not passed the program's last release on.
    bool settled = false;     ///< It has died, and let go of what it held.
    int references = 1;       ///< The program's.
    int holders = 0;          ///< Children, pending commands, command buffers and callbacks to come.
    Word handle = 0;
    TrackedPointer context;
    TrackedPointer parent;
    TrackedPointer queue; ///< An event's, which it does not keep valid.

    Word size = 0;
    cl_mem_flags flags = 0; ///< For a queue, its properties.
    Word origin = 0;        ///< In its parent.
    Word hostPointer = 0;
    cl_mem_object_type imageType = 0;
    std::uint32_t pixelBytes = 0;
    int mappings = 0;
    Writers writers;

    Storage placed; ///< The larger buffer in which a stage has put its bytes, if one has.
    Parts parts;    ///< They are dropped when the object dies, outside the registry's mutex.

    std::shared_ptr<KernelState> kernel;
    std::shared_ptr<CommandBufferState> commands;
    std::weak_ptr<_cl_event> ownReference;
    Word sequence = 0; ///< Of an event's command, among all of the process's.

    bool dead() const { return references == 0 && holders == 0; }
    /// Whether the driver has its last release, and may use its address again.
    bool gone() const { return dead() && !quarantined; }
    Tracked& root() { return parent && api::isMemory(kind) ? parent->root() : *this; }
    Storage storage() const;
    /// Whether the host may read its storage(). A padded buffer has none of the program's limits.
    bool hostMayRead() const {
        return placed.buffer || !(flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY));
    }
};

class PendingCommand;

/// What the tracking stage tells the later ones about a call.
struct TrackedCall {
    /// The call has it for as long as it lives, also when a failure ends that early.
    explicit TrackedCall(Invocation& call);
    TrackedCall(const TrackedCall&) = delete;
    TrackedCall& operator=(const TrackedCall&) = delete;
    ~TrackedCall();

    /// What the call creates, retains, releases, asks about or sets something on. A new object has no handle
    /// until the call has returned.
    TrackedPointer subject;
    /// The specification's error if the call names a destroyed object, or releases one that it does not hold.
    cl_int staleHandle = CL_SUCCESS;
    PendingCommand* command = nullptr;
    Work* recorded = nullptr; ///< What the call adds to a command buffer.

private:
    Invocation& m_call;
    int m_exceptions = std::uncaught_exceptions();
};

/// For a later stage's handler that needs all of this, and every object of the call alive.
template <void (*handle)(Invocation&)>
void ifTracked(Invocation& call) {
    if (call.tracked && call.tracked->staleHandle == CL_SUCCESS)
        handle(call);
    else
        call.proceed();
}

} // namespace clscope::capture
