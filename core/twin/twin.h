#pragma once

#include "core/twin/counters.h"

#include <array>

namespace clscope::twin {

/// Devices differ in what a twin may do on them.
enum class Target : std::uint8_t { Cpu, Nvidia, OtherGpu };

struct TwinRequest {
    std::vector<Expanded> units; ///< Several for a linked program.
    std::string kernel;
    Target target = Target::Cpu;
    std::uint32_t addressBits = 64;
    /// The largest work-group that the twin will be launched with, or zeros. Knowing it removes checks.
    std::array<std::uint64_t, 3> groupLimit{};
    /// Without it the twin leaves out races, barriers and unwritten memory, and no group is inspected.
    bool inspects = true;
    bool watchesFloats = false; ///< It also notes where a work-item first makes NaN, and first Inf.
    /// It counts its work and reports no fault. It prints nothing, and writes only to buffers that have the
    /// trait Contended. It does not inspect.
    bool counts = false;

    auto fields() {
        return std::tie(units, kernel, target, addressBits, groupLimit, inspects, watchesFloats, counts);
    }
};

/// Memory with bounds of its own. Sessions store its kinds, and those of Site and Space: add at the end.
struct Object {
    enum class Kind : std::uint8_t { Unknown, Null, Argument, Variable, Member };

    Kind kind = Kind::Unknown;
    std::string name;
    Space space = Space::Private;
    std::uint64_t bytes = 0; ///< Zero for a pointer argument, whose size comes with the launch.
    Type element;
    bool isArray = true;

    auto fields() { return std::tie(kind, name, space, bytes, element, isArray); }
};

/// Twin::objects begins with these, and then has one for each parameter.
inline constexpr std::uint32_t unknownObject = 0, nullObject = 1, firstParameterObject = 2;

/// A place in the source where the twin checks something.
struct Site {
    enum class Kind : std::uint8_t {
        Read,
        Write,
        Update,
        Atomic,
        Division,
        Multiplication,
        Condition,
        Barrier,
        Arithmetic, ///< In floating point.
    };

    Kind kind = Kind::Read;
    Line line;
    std::string function; ///< The builtin that is called here, if any.
    std::string type;     ///< Of what is accessed or computed.
    std::uint32_t bytes = 0;
    std::uint32_t alignment = 1;
    std::uint32_t barrier = 0; ///< For a condition, the site of the first barrier that depends on it.

    auto fields() { return std::tie(kind, line, function, type, bytes, alignment, barrier); }
};

/// What the kernel's code can do through a parameter, on any path.
struct ParameterUse {
    bool reads = false;
    bool writes = false;
    bool writesUnseen = false; ///< By means that the twin does not follow, such as inline assembly.
    bool isInspected = true;   ///< An inspected group notes every access through it.
};

/// A program with one kernel, of the original's name. It takes the original's arguments, and after them
/// those that core/twin/launch.h describes.
struct Twin {
    std::string problem; ///< Why the kernel can't be checked.
    std::string source;
    std::string options;
    std::vector<Parameter> parameters;
    std::vector<ParameterUse> uses; ///< One for each parameter.
    std::vector<Object> objects;
    std::vector<Site> sites;
    std::uint64_t localBytes = 0; ///< Of the kernel's own local variables.
    bool hasLoops = false;
    bool reliesOnGroupLimit = false;
    Counters counters;

    auto fields() {
        return std::tie(problem, source, options, parameters, uses, objects, sites, localBytes, hasLoops,
                        reliesOnGroupLimit, counters);
    }
};

} // namespace clscope::twin
