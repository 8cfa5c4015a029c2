#pragma once

#include "core/twin/signature.h"

/// What a fault names in a kernel. Sessions store the kinds of Object and Site: add at the end.
namespace clscope::twin {

/// Memory with bounds of its own.
struct Object {
    enum class Kind : std::uint8_t { Unknown, Null, Argument, Variable, Member, Literal };

    Kind kind = Kind::Unknown;
    std::string name;
    Space space = Space::Private;
    std::uint64_t bytes = 0; ///< Zero for a pointer argument, whose size comes with the launch.
    Type element;
    bool isArray = true;
    bool startsUnwritten = false; ///< It is local or private, and the log has every write to it.

    auto fields() { return std::tie(kind, name, space, bytes, element, isArray, startsUnwritten); }
};

/// Twin::objects begins with these, and then has one for each parameter.
inline constexpr std::uint32_t unknownObject = 0, nullObject = 1, firstParameterObject = 2;

/// A place in the source where a twin has a probe.
struct Site {
    enum class Kind : std::uint8_t {
        Read,
        Write,
        Update,
        Atomic,
        Division,
        Multiplication,
        Condition,
        Barrier,    ///< Or another function that work-items must reach together.
        Arithmetic, ///< In floating point.
        Call,
        Declaration,
        SignedArithmetic, ///< Its `function` is the operator.
        Conversion,       ///< To the integer `type`, from a floating one of so many `bytes`.
    };

    Kind kind = Kind::Read;
    Line line;
    std::string function; ///< The builtin or helper that is called here, if any.
    std::string type;     ///< Of what is accessed or computed.
    std::uint32_t bytes = 0;
    std::uint32_t alignment = 1;

    auto fields() { return std::tie(kind, line, function, type, bytes, alignment); }
};

} // namespace clscope::twin
