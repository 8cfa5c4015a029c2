#pragma once

#include "core/api/limits.h"
#include "core/base/units.h"
#include "core/session/options.h"

#include <optional>
#include <string>
#include <vector>

/// The parts of a session that describe the run, and are stored as JSON.
namespace clscope::session {

struct Recording : Options {
    std::vector<std::string> command;
    std::string folder;
    std::int64_t startedAt = 0; ///< Seconds since 1970.
    std::string version;        ///< Of the clscope that recorded it.
    Nanoseconds origin = 0;     ///< The session's time zero, since 1970. Zero when it is not known.
    std::string host;
    /// What an MPI launcher said of the process and its job.
    std::optional<int> rank;
    std::optional<int> ranks;
    std::string job;
    api::OtherDevice otherDevice; ///< What `asDevice` stood for.
};

enum class StopCause : std::uint8_t {
    None,      ///< The program ended by itself, or was killed by someone else.
    Timeout,   ///< --timeout
    Interrupt, ///< Ctrl+C, or Stop in the desktop app.
};

struct Ending {
    std::optional<int> exitCode; ///< One of these two is set.
    std::optional<int> signal;
    StopCause stopCause = StopCause::None;
    std::uint64_t droppedCalls = 0; ///< Made by threads past the limit on threads.
    /// Time inside the layer, over all threads. An estimate, from timing a sample of the calls.
    Nanoseconds estimatedOverhead = 0;
    std::string whyEmpty; ///< When no call was captured: the reason, and what to do.
};

enum class Language : std::uint8_t {
    Native,
    Python,
    Java,
    Label ///< No code: the program's own words for where it is, as the `function`.
};

/// A plain struct of the host's, as its debug information lays it out.
struct HostStruct {
    /// Anything in it but a struct. Of an array of structs, the first two are listed.
    struct Member {
        std::string name; ///< "box.low", "corners[1].x"
        std::uint64_t offset = 0;
        std::uint64_t bytes = 0;
    };

    std::string name;
    std::uint64_t bytes = 0;
    std::vector<Member> members;
    std::string variable; ///< Or the member of one, that is it or holds it. It is not kept in a session.
};

struct Frame {
    std::string function; ///< Empty when not known.
    /// Empty without debug information. For Java, the path below the source root: "org/example/Main.java".
    std::string file;
    int line = 0;
    std::string module;       ///< The path of a native frame's program or library,
    std::uint64_t offset = 0; ///< and its address in that.
    Language language = Language::Native;
    /// What the line assigns to, if the recorder could read its source; `returned` when the caller gets the
    /// value.
    std::string variable;

    std::vector<HostStruct> structs; ///< Those that the variables on its line are, point to or hold.

    std::uint64_t fileHash = 0; ///< The hashOfText() of `file` as the recorder read it. Zero if it could not.
    /// The file was written after its module was built, or for a script after the run began.
    bool fileWasNewer = false;

    static constexpr std::string_view returned = "return";
};

} // namespace clscope::session
