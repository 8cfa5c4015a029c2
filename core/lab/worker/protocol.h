#pragma once

#include "core/base/units.h"
#include "core/lab/worker/signature.h"

#include <array>
#include <variant>

/// What the lab asks of its worker. Both ends are the same build, so the encoding has no version.
/// Each request names its Reply; the contents of a buffer travel beside the message, as its payload.
namespace clscope::lab::protocol {

/// The worker's end of the socket.
inline constexpr int descriptor = 3;

/// The lab numbers the buffers and programs that it asks for, from 1.
using BufferId = std::uint32_t;
using ProgramId = std::uint32_t;

struct Done {
    auto fields() { return std::tie(); }
};

struct ListDevices {
    using Reply = std::string; ///< The inventory as JSON.
    auto fields() { return std::tie(); }
};

/// First releases everything on the device that was open until now.
struct OpenDevice {
    using Reply = Done;
    std::string id;
    auto fields() { return std::tie(id); }
};

struct Build {
    using Reply = Program;
    ProgramId program = 0;
    std::string folder; ///< Where the options' relative paths start.
    std::string source;
    std::string options;
    auto fields() { return std::tie(program, folder, source, options); }
};

struct DropProgram {
    using Reply = Done;
    ProgramId program = 0;
    auto fields() { return std::tie(program); }
};

/// The payload, if there is one, is its contents.
struct Create {
    using Reply = Done;
    BufferId buffer = 0;
    std::uint64_t bytes = 0;
    std::uint64_t flags = 0;
    BufferId parent = 0; ///< For a sub-buffer,
    std::uint64_t offset = 0;
    std::vector<std::uint64_t> extent; ///< and for an image: width, height and maybe depth.
    std::uint32_t imageType = 0;       ///< Zero for a plain one of two or three dimensions.
    std::uint32_t channelOrder = 0;
    std::uint32_t channelType = 0;
    std::string name; ///< What findings and the session call it.
    auto fields() {
        return std::tie(buffer, bytes, flags, parent, offset, extent, imageType, channelOrder, channelType,
                        name);
    }
};

/// Bytes that, when repeated, are NaN in every floating type.
inline constexpr std::string_view poison = "\xfb\x7f";

enum class Operation : std::uint8_t {
    Retain,
    Release,
    Write,  ///< From the payload.
    Read,   ///< Into the reply's payload.
    Peek,   ///< Read, also where the buffer's flags forbid the host to.
    Poison, ///< Fills it with `poison`.
    Map,
    Unmap
};

/// The call is made even on a released buffer, so that the sanitizer can report the mistake.
struct Operate {
    using Reply = Done;
    BufferId buffer = 0;
    Operation operation{};
    auto fields() { return std::tie(buffer, operation); }
};

struct Argument {
    enum class Kind : std::uint8_t { Bytes, Memory, Local, Sampler };
    Kind kind{};
    std::string bytes;
    BufferId buffer = 0; ///< Zero is a null pointer.
    std::uint64_t localBytes = 0;
    std::array<std::uint32_t, 3> sampler{}; ///< Normalized coordinates, addressing mode, filter mode.
    auto fields() { return std::tie(kind, bytes, buffer, localBytes, sampler); }
};

struct WorkSize {
    std::vector<std::uint64_t> global;
    std::vector<std::uint64_t> local; ///< Empty leaves it to the driver.
    std::vector<std::uint64_t> offset;
    auto fields() { return std::tie(global, local, offset); }
};

struct LaunchTime {
    Nanoseconds duration = 0;
    bool onHostClock = false; ///< The driver's timestamps are fake, so this runs from the enqueue to its end.
    auto fields() { return std::tie(duration, onHostClock); }
};

/// Launches once, with the sanitizer's checks, and waits. Copies are first kept of the `restored` buffers.
struct Launch {
    using Reply = LaunchTime;
    ProgramId program = 0;
    std::string kernel;
    std::vector<Argument> arguments;
    WorkSize size;
    std::vector<BufferId> restored;
    bool checksInside = false; ///< With the checks of --check-kernels too.
    bool counts = false;       ///< As --profile-kernels does.
    auto fields() { return std::tie(program, kernel, arguments, size, restored, checksInside, counts); }
};

/// The last launch again, without the checks, after putting back the copies.
struct Repeat {
    using Reply = LaunchTime;
    auto fields() { return std::tie(); }
};

struct DropCopies {
    using Reply = Done;
    auto fields() { return std::tie(); }
};

struct Checkpoint {
    std::uint64_t flushes = 0; ///< A session with this many clFlush calls has caught up with the worker.
    std::uint64_t residentBytes = 0;
    auto fields() { return std::tie(flushes, residentBytes); }
};

/// Says where the calls that follow come from, for the session: "step 5 (release data)".
struct SetPlace {
    using Reply = Done;
    std::string text;
    auto fields() { return std::tie(text); }
};

/// Marks the end of a step in the session.
struct Settle {
    using Reply = Checkpoint;
    auto fields() { return std::tie(); }
};

// The debugger's requests.

/// Preprocesses source with the device's macros.
struct Expand {
    using Reply = twin::Expanded;
    twin::Source source;
    auto fields() { return std::tie(source); }
};

/// Builds one kernel, and learns nothing about it.
struct BuildKernel {
    using Reply = std::string; ///< Why that failed.
    ProgramId program = 0;
    std::string source;
    std::string options;
    std::string kernel;
    auto fields() { return std::tie(program, source, options, kernel); }
};

/// Sets aside what a buffer holds now, for each Replay to start from. The payload, if there is one, is what
/// a Replay should leave there.
struct Keep {
    using Reply = Done;
    BufferId buffer = 0;
    auto fields() { return std::tie(buffer); }
};

/// Releases a buffer, and what was set aside for it.
struct Forget {
    using Reply = Done;
    BufferId buffer = 0;
    auto fields() { return std::tie(buffer); }
};

struct Replayed {
    Nanoseconds duration = 0;
    std::vector<BufferId> unexpected;
    auto fields() { return std::tie(duration, unexpected); }
};

/// Launches once, after putting back what was set aside of the `restored` buffers.
struct Replay {
    using Reply = Replayed;
    enum class Comparison : std::uint8_t { None, OfPart, OfWhole };
    Launch launch;
    Comparison comparison{};
    auto fields() { return std::tie(launch, comparison); }
};

/// Reads some bytes of a buffer, writes them from the payload, or without one sets them to zero.
struct Transfer {
    using Reply = Done;
    BufferId buffer = 0;
    bool writes = false;
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    auto fields() { return std::tie(buffer, writes, offset, bytes); }
};

/// The worker releases what is its own, replies and exits.
struct Quit {
    using Reply = Done;
    auto fields() { return std::tie(); }
};

using Request =
    std::variant<ListDevices, OpenDevice, Build, DropProgram, Create, Operate, Launch, Repeat, DropCopies,
                 SetPlace, Settle, Expand, BuildKernel, Keep, Forget, Replay, Transfer, Quit>;

/// Opens every reply. All but Fine are followed by a text.
enum class Outcome : std::uint8_t { Fine, WrongRequest, CallFailed, DeviceLost };

} // namespace clscope::lab::protocol
