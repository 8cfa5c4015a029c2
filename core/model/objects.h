#pragma once

#include "core/api/geometry.h"
#include "core/api/kernel_types.h"
#include "core/api/opencl.h"
#include "core/api/signature.h"
#include "core/base/units.h"
#include "core/model/column.h"
#include "core/twin/facts.h"

#include <limits>
#include <map>
#include <string>

namespace clscope::model {

inline constexpr Nanoseconds never = std::numeric_limits<Nanoseconds>::max();

enum class State : std::uint8_t {
    NotCreated, ///< Only for a moment before its creation.
    Held,       ///< The program owns references.
    Lingering,  ///< The program let go, but another object or a pending command keeps it.
    Destroyed
};

enum class Origin : std::uint8_t {
    Created, ///< By a traced call. Only these are counted, and have a known refcount.
    Root,    ///< A platform or root device: always valid.
    Unknown  ///< A handle first seen in use: from an untraced extension or a parent process, or garbage.
};

/// One lifetime of one handle in one process. Rows are in order of appearance.
struct Object {
    std::uint64_t address = 0;
    std::uint64_t size = 0; ///< Bytes, of a memory object.
    Nanoseconds destroyedAt = never;
    CallId createdBy;  ///< Or the call in which a root or unknown handle first turned up. Always set.
    CallId releasedBy; ///< The call that gave up the program's last reference. None while it is held.
    /// What it keeps alive besides its context: a sub-buffer's or an image's buffer, a kernel's program,
    /// a sub-device's device.
    ObjectId parent;
    ObjectId context;
    std::uint32_t details =
        ~0U; ///< Its row in the table for its kind; see the ...Of() functions of details.h.
    std::int32_t references = 0; ///< The program's own, now.
    std::uint32_t holders = 0;   ///< Objects and pending commands that keep it, now.
    std::uint32_t flags = 0;     ///< cl_mem_flags (inherited ones too), or a queue's properties as requested.
    std::uint32_t number = 0;    ///< The 12 of "buffer 12": from 1, for each kind.
    api::ObjectKind kind{};
    Origin origin = Origin::Created;
    bool touched : 1 = false; ///< An initial copy or a command has used it, or a sub-buffer or image of it.
    bool reachedUnseen : 1 = false; ///< The host, another API or a stored address reaches it with no command.
    std::uint8_t lane = 0xff;       ///< In KindTotals::lanes.

    State state() const {
        return destroyedAt != never ? State::Destroyed : releasedBy ? State::Lingering : State::Held;
    }
    /// Of a queue.
    bool isInOrder() const {
        return origin == Origin::Created && (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    }
    /// Whether its bytes are its own, and so count as requested memory.
    bool ownsMemory() const { return api::isMemory(kind) && !parent && origin == Origin::Created; }
};
static_assert(sizeof(Object) == 64);

/// What clGetDeviceInfo said of a device that was put in a context. capture/recording/facts.cpp lists the
/// queries.
struct DeviceDetails {
    std::map<std::uint32_t, std::string> answers;

    bool knows(std::uint32_t query) const { return answers.contains(query); }
    std::uint64_t number(std::uint32_t query) const; ///< Zero when not known.
    std::vector<std::uint64_t> numbers(std::uint32_t query) const;
    std::string text(std::uint32_t query) const;
};

struct ContextDetails {
    std::vector<ObjectId> devices;
};

struct QueueDetails {
    ObjectId device;
    /// What taking times costs a command of its device. Zero until one has been measured.
    Nanoseconds timingCost = 0;
    /// Its commands that have times, each lane in time order and without overlap. An out-of-order queue has
    /// several.
    std::vector<Column<CommandId>> lanes;
};

using ImageDetails = api::ImageShape;

struct RecordedCommand {
    CallId call;
    LaunchId launch;
    std::uint32_t queue = 0; ///< Which of the command buffer's.
};

struct CommandBufferDetails {
    std::vector<ObjectId> queues;
    std::vector<RecordedCommand> commands;
    std::vector<ObjectId> kept; ///< Its queues and all that its commands use, which it keeps alive.
};

/// One clBuildProgram, clCompileProgram or clLinkProgram.
struct Build {
    CallId call;
    std::string options; ///< As the program gave them.
    std::string log;     ///< Of all its devices.
    bool failed = false; ///< Also for a build whose failure only its callback could learn of.
};

struct ProgramDetails {
    /// Null for a binary, IL or linked program. Programs with equal sources share one pointer.
    const std::string* source = nullptr;
    std::vector<Build> builds;
};

/// What clscope-compiler said of one build of a program, for one device.
struct ProgramFacts {
    std::size_t buildsBefore = 0;
    ObjectId device;
    twin::Facts facts;
    std::vector<twin::GivenSource> units; ///< Unless it was built from the program's own text.
};

using api::KernelParameter;

/// A kernel function, as built for the first device of its program. Kernel objects that are alike share a
/// row.
struct Kernel {
    static constexpr std::size_t maxParameters = 1024;

    std::string name;
    std::vector<KernelParameter> parameters;
    std::uint64_t localBytes = 0; ///< Without `local` arguments.
    std::uint64_t privateBytes = 0;
    std::uint64_t maxGroupSize = 0;
    std::uint64_t preferredMultiple = 0;
    std::array<std::uint64_t, 3> requiredGroupSize{}; ///< From reqd_work_group_size, or zeros.

    auto operator<=>(const Kernel&) const = default;
};

} // namespace clscope::model
