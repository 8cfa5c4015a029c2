#pragma once

#include "core/api/signature.h"
#include "core/base/units.h"
#include "core/model/ids.h"
#include "core/session/record.h"
#include "core/twin/source.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clscope::session {
class LargeBlobs;
}

/// What the model notes as it replays the calls, because it depends on the state at that moment.
namespace clscope::model {

struct Model;

/// A handle used when the program held no reference to it. Retaining a lingering object is not one.
struct StaleUse {
    CallId call;
    ObjectId object;
    bool destroyed = false;  ///< Or else it was lingering.
    bool releases = false;   ///< The call releases or frees it: one release more than there were references.
    int kernelArgument = -1; ///< At a launch, the argument that it was still set as.
    std::size_t parameter = 0; ///< Otherwise the call's parameter that held it.
};

/// Two objects of different contexts in one call. `first` is the call's first object with a known context.
struct ContextMix {
    CallId call;
    ObjectId first;
    ObjectId other;
};

/// A successful map, in order of the calls.
struct Mapping {
    CommandId map;
    CommandId unmap; ///< None while it is mapped.
    ObjectId object;
    std::uint64_t pointer = 0;
    std::uint64_t flags = 0; ///< cl_map_flags
};

/// Something that --sanitize caught.
struct Violation {
    using Kind = session::ViolationKind;

    Kind kind{};
    CommandId command; ///< The launch or the transfer.
    ObjectId object;
    int kernelArgument = -1;
    std::uint64_t bytesBefore = 0; ///< How far before the buffer's start an out-of-bounds write reached.
    std::uint64_t bytesAfter = 0;  ///< How far past its end.
    bool beyondGuard = false;      ///< The damage reached the end of what was checked, so it may go further.
    std::uint64_t offset = 0;      ///< The first changed byte, or for host memory about that.
    CallId noticedIn;              ///< The latest call of the thread that noticed it.
};

/// A query whose answer filled only half of the program's variable.
struct PartAnswer {
    CallId call;
    std::uint64_t variable = 0; ///< Its eight bytes afterwards.
};

/// Bytes that stay in the session's file until they are read.
struct StoredBytes {
    std::uint64_t size = 0;
    std::vector<std::uint64_t> largeBlobs;
    std::string loaded; ///< Format 1 has no large blobs.

    /// Throws Error when the file is damaged there.
    std::string read(const Model& model) const;
    std::string read(const session::LargeBlobs& file) const;
};

/// The contents of a memory object around a launch. An image's pixels are tightly packed.
struct Snapshot {
    ObjectId object; ///< An argument, or in a session with Snapshot records the buffer that it is a part of.
    StoredBytes before;
    StoredBytes after; ///< Empty if the launch can't write it, or if that was not kept.
};

/// A launch with its memory. Read it through kept_launches.h.
struct CapturedLaunch {
    CommandId command;
    std::uint64_t number = 0; ///< As --capture-launch gave it. Zero in a session with Snapshot records.
    std::vector<Snapshot> snapshots;
    std::vector<twin::Header> includes;
    bool complete = false; ///< The launch ended, and all that it may have written was kept.
    std::string refusal;   ///< Why the contents were not kept, if they were not.
};

/// Something that the layer or the recorder did not see or check.
struct Gap {
    session::GapKind kind{};
    std::string detail;
    std::uint64_t count = 0;
    CallId first; ///< The call in which it first happened, if it was in one.
};

/// An extension function that is not in the call table.
struct UntracedFunction {
    std::string name;
    std::uint64_t calls = 0; ///< Zero in format 1, which tells only that it was looked up.
    CallId first;
};

/// A part of the run of which the session has only the calls that objects' lifetimes depend on: see skips.h.
struct Skip {
    Nanoseconds from = 0;
    std::optional<Nanoseconds> to; ///< None while it lasts.
    std::uint64_t causes = 0;      ///< Bits of session::SkipCause.
    std::uint64_t calls = 0;       ///< That were left out.
    std::uint64_t mistakes = 0;    ///< Failed calls among them, and faults that the checks had caught.
    std::size_t commandsBefore = 0;
    /// By their kernel's name. Sessions of format 2.0 do not say.
    std::optional<std::map<std::string, std::uint64_t, std::less<>>> launches;
};

/// A thread of the program's was held up by clscope.
struct Stall {
    ThreadId thread;
    Nanoseconds start = 0;
    Nanoseconds duration = 0;
};

} // namespace clscope::model
