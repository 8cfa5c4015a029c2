#pragma once

#include "core/twin/signature.h"

#include <algorithm>

/// What clscope-compiler knows about a program, as one device reads it. Sessions store these structs field by
/// field, so a change to them needs a new kind of record.
namespace clscope::twin {

/// A parameter, and what the kernel's code can do with it on any path.
struct ParameterFacts : Parameter {
    bool mayRead = true;
    bool mayWrite = true;
    /// The integer or struct parameters that move every access through it, as `start` does in a[start + i].
    std::vector<std::uint32_t> offsets;
    std::string pixel; ///< For an image, the scalar that it is read or written as: "float", "int" or "uint".

    auto fields() { return std::tuple_cat(Parameter::fields(), std::tie(mayRead, mayWrite, offsets, pixel)); }
};

struct Variable {
    std::string name;
    Space space = Space::Private;
    Type type;                          ///< Of an array, its elements'.
    std::vector<std::uint64_t> extents; ///< Of an array, outermost first.
    Line line;                          ///< Its declaration.
    std::uint32_t lastLine = 0;         ///< Where its scope ends. Zero at program scope.
    /// The dimensions, as bits, whose get_global_id() its first value is computed from.
    std::uint8_t globalIds = 0;

    auto fields() { return std::tie(name, space, type, extents, line, lastLine, globalIds); }
};

struct FunctionFacts {
    std::string name;
    std::vector<Variable> variables; ///< Its parameters come first.

    auto fields() { return std::tie(name, variables); }
};

/// How a kernel deals with NaN, or with Inf.
struct NonFiniteUse {
    bool stores = false;  ///< It has the value as a constant, or keeps other bits in floats.
    bool expects = false; ///< It tests for the value, or takes floats as bits.

    auto fields() { return std::tie(stores, expects); }
};

/// All of it covers the kernel and the functions that it can reach, and no other code.
struct KernelFacts {
    std::string name;
    std::string problem; ///< Why only its parameters' declarations are known.
    std::vector<ParameterFacts> parameters;
    std::vector<std::string> functions; ///< The kernel comes first.
    std::vector<std::string> builtins;  ///< Sorted.
    std::uint32_t dimensions = 0;       ///< How many the work-item asks for its place in.
    NonFiniteUse nan;
    NonFiniteUse infinity;

    auto fields() {
        return std::tie(name, problem, parameters, functions, builtins, dimensions, nan, infinity);
    }
};

/// Scalars of one type at equal distances inside a struct.
struct ValueRun {
    std::string scalar; ///< "float"
    std::uint64_t offset = 0;
    std::uint64_t count = 1; ///< Zero in a last member of unknown length, which goes on as far as the memory.
    std::uint64_t stride = 0;

    auto fields() { return std::tie(scalar, offset, count, stride); }
};

/// Where the floating values are in the struct that a parameter points to, however many members it has.
/// Without any, it is those of its first member's type. A union counts only if all its members have one type.
struct StructValues {
    std::string kernel;
    std::uint32_t parameter = 0;
    std::vector<ValueRun> runs;
    std::string problem; ///< Why there are none.

    auto fields() { return std::tie(kernel, parameter, runs, problem); }
};

/// What the compiler says about a line.
struct Warning {
    Line line;
    std::string message;

    auto fields() { return std::tie(line, message); }
};

/// A parameter that its kernel can read, but need not: on some path it stores its results without doing so.
struct OptionalInput {
    std::string kernel;
    std::uint32_t parameter = 0;

    bool operator==(const OptionalInput&) const = default;
    auto fields() { return std::tie(kernel, parameter); }
};

struct Facts {
    std::string problem; ///< Why nothing is known, but perhaps the includes.
    std::vector<Header> includes;
    std::vector<KernelFacts> kernels;
    std::vector<FunctionFacts> functions;
    std::vector<Variable> variables; ///< At program scope.
    /// One without a message for each of Expanded::deadLines. Sessions of format 2.2 have warnings here.
    std::vector<Warning> markedLines;
    std::vector<StructValues> structs;
    std::vector<OptionalInput> optionalInputs;

    /// Null if there is none of that name.
    const KernelFacts* kernel(std::string_view name) const {
        const auto found = std::ranges::find(kernels, name, &KernelFacts::name);
        return found == kernels.end() ? nullptr : &*found;
    }
    auto fields() {
        return std::tie(problem, includes, kernels, functions, variables, markedLines, structs,
                        optionalInputs);
    }
};

struct ReviewRequest {
    Source source;
    std::vector<std::string> lacking; ///< Extensions that the source must do without.

    auto fields() { return std::tie(source, lacking); }
};

/// The compiler's messages about a source, with its default warnings.
struct Review {
    std::string problem; ///< Why it could not be read, even with the extensions that are lacking.
    std::vector<Warning> warnings;
    std::string needed; ///< The lacking extension that the source can't do without, if there is one,
    Warning error;      ///< and where.

    auto fields() { return std::tie(problem, warnings, needed, error); }
};

struct FactsRequest {
    std::vector<Expanded> units; ///< Several for a linked program.
    std::uint32_t addressBits = 64;

    auto fields() { return std::tie(units, addressBits); }
};

} // namespace clscope::twin
