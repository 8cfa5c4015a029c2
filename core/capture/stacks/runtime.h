#pragma once

#include "core/session/description.h"

#include <memory>

namespace clscope::capture {

/// A language runtime in the traced process, found by its symbols at run time: the layer links none.
class Runtime {
public:
    /// A method and a position in it. Equal frames mean the same source line.
    using Position = std::pair<std::uintptr_t, std::int64_t>;

    virtual ~Runtime() = default;

    /// The calling thread's frames, innermost first; none when it is not running this language.
    virtual void take(std::vector<Position>& positions) = 0;
    /// For a position that the calling thread has just taken.
    virtual session::Frame describe(Position position) = 0;
    /// An address in the runtime's own code. Native frames from there outwards say nothing to its users.
    virtual const void* code() const = 0;

    static constexpr std::size_t maxFrames = 48;
};

/// Null when the process has no such runtime.
std::unique_ptr<Runtime> findPython();
std::unique_ptr<Runtime> findJava();

} // namespace clscope::capture
