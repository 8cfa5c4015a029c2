#pragma once

#include "core/twin/facts.h"

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

/// The tables that give meaning to a tracing twin's records. Each `std::uint32_t` that names something is an
/// index into one of them.
namespace clscope::twin {

inline constexpr std::uint32_t noIndex = ~0U;

/// Something that a value is computed from: the latest record of a point, or else bytes of a variable.
struct Input {
    std::uint32_t point = noIndex;
    std::uint32_t variable = noIndex;
    std::uint32_t offset = 0;
    std::uint32_t bytes = 0;
    /// Each part of the value depends only on the same part of this, as in a copy or a sum of vectors.
    bool isPartwise = false;

    bool operator==(const Input&) const = default;
};

/// A place in the code that writes a record each time that it runs.
struct Point {
    enum class Kind : std::uint8_t {
        // Each of these begins a step.
        Statement,  ///< Or a condition, or the first or last part of a `for`.
        Entry,      ///< Of a function. The record's offset is the Call.
        Resumption, ///< A statement goes on after a call in it has returned.

        Declaration, ///< A variable begins anew, with no value.
        Write,
        Read,     ///< One of private memory has no value, since the writes tell that.
        Copy,     ///< An asynchronous one, with its target. Three words follow: source, count and stride.
        Decision, ///< The value of a condition.
        Result,   ///< What a function returns.
        Round,    ///< A loop begins the round with this number.
        Address,  ///< Where a variable lies, for pointers that don't carry their object.

        // These write no record. A call is followed by its arguments.
        Call,
        Argument,
    };
    static constexpr std::uint16_t allLanes = 0xffff;
    /// A record begins with a head as in an Event, and with the barriers and the steps so far.
    static constexpr std::uint32_t headWords = 2;
    static constexpr std::uint32_t coordinateWords = 2;

    Kind kind = Kind::Statement;
    std::uint32_t line = 0;
    std::uint32_t function = 0;
    std::uint32_t statement = noIndex; ///< The point that begins the statement which it is part of.
    std::uint32_t loop = noIndex;      ///< The innermost around it, in its function.
    std::uint32_t scope = noIndex;     ///< Of a step, the last variable that was declared and is visible.

    std::uint32_t variable = noIndex;  ///< What it reaches by name. Otherwise the record has the object.
    std::uint32_t parameter = noIndex; ///< Which of its function's, for the first value of one.
    std::uint32_t type = noIndex;      ///< Of its value.
    std::uint32_t bytes = 0;           ///< In memory.
    std::uint32_t valueBytes = 0;      ///< In the record.
    std::uint16_t lanes = allLanes;    ///< A bit for each sixteenth of `bytes` that it reaches.
    Space space = Space::Private;
    bool isInLoopHead = false;
    bool isAtomic = false;
    bool isConverted = false; ///< Memory holds the value in another form, as after vstore_half.
    bool isPixel = false;     ///< The value is followed by four coordinates,
    bool isSampled = false;   ///< which are floats.
    std::vector<Input> inputs;
    std::vector<Input> addressInputs;

    std::uint32_t slot = noIndex; ///< Where its slots begin in the past, in words.
    std::uint32_t slotCount = 1;

    bool beginsStep() const { return kind <= Kind::Resumption; }
    std::uint32_t valueWords() const { return (valueBytes + 7) / 8; }
    std::uint32_t words() const { return headWords + valueWords() + (isPixel ? coordinateWords : 0); }
    /// Whether it reaches the byte so far from its address.
    bool reaches(std::uint64_t byte) const { return byte < bytes && (lanes >> byte * 16 / bytes & 1) != 0; }

    auto fields() {
        return std::tie(kind, line, function, statement, loop, scope, variable, parameter, type, bytes,
                        valueBytes, lanes, space, isInLoopHead, isAtomic, isConverted, isPixel, isSampled,
                        inputs, addressInputs, slot, slotCount);
    }
};

struct TracedVariable : Variable {
    std::uint64_t bytes = 0;
    std::uint32_t function = noIndex;
    std::uint32_t outer = noIndex;  ///< The one that was declared before it, and is visible where it is.
    std::uint32_t object = noIndex; ///< In Twin::objects, if it is reached through its address.
    bool isFollowed = false;        ///< A pointer whose value is the head of an access, not an address.

    auto fields() {
        return std::tuple_cat(Variable::fields(), std::tie(bytes, function, outer, object, isFollowed));
    }
};

struct Loop {
    std::uint32_t line = 0;
    std::uint32_t outer = noIndex;
};

struct Steps {
    std::vector<Point> points; ///< Those of one function are next to each other.
    std::vector<Line> lines;
    std::vector<std::string> functions; ///< The kernel comes first.
    std::vector<TracedVariable> variables;
    std::vector<Type> types;
    std::vector<Loop> loops;
    std::uint32_t kernelLine = 0;
    std::uint32_t pastWords = 0;
    std::uint32_t longestRecord = Point::headWords;

    auto fields() {
        return std::tie(points, lines, functions, variables, types, loops, kernelLine, pastWords,
                        longestRecord);
    }
};

} // namespace clscope::twin
