#pragma once

#include "core/twin/counters.h"
#include "core/twin/sites.h"
#include "core/twin/steps.h"

#include <array>

namespace clscope::twin {

/// Devices differ in what a twin may do on them.
enum class Target : std::uint8_t { Cpu, Nvidia, OtherGpu };

/// What a twin is for, which decides its passes. Every twin stops bad accesses, but for the timing one: that
/// runs only after a counting twin has met none.
enum class Purpose : std::uint8_t {
    Check,     ///< It reports the faults that a work-item can find by itself.
    Inspect,   ///< It also writes the log in which the judges find the rest.
    Summarize, ///< It finds out which groups are worth a log. summary.h says how.
    Watch,     ///< It only notes where NaN and Inf are made.
    Count,     ///< It counts its work.
    Trace,     ///< It records every step, with its values. orders.h says how it is asked.
    Time,      ///< It reads the device's clock around each statement.
    Scout,     ///< It finds who writes a byte, and evaluates an expression in every work-item.
    Plain,     ///< It is the kernel as it is, preprocessed and linked.
};

struct TwinRequest {
    std::vector<Expanded> units; ///< Several for a linked program.
    std::string kernel;
    Purpose purpose = Purpose::Inspect;
    Target target = Target::Cpu;
    std::uint32_t addressBits = 64;
    std::uint64_t parameterBytes = 1024; ///< CL_DEVICE_MAX_PARAMETER_SIZE
    /// The largest work-group that the twin will be launched with, or zeros. Knowing it removes checks.
    std::array<std::uint64_t, 3> groupLimit{};
    bool marksWrites = true;    ///< It keeps the maps of written memory.
    bool watchesFloats = false; ///< It notes NaN and Inf besides its purpose.
    bool sharesMemory = true;   ///< An argument that is only read may lie in memory that another writes.
    bool endsLoops = false;     ///< Its loops give up after Orders::rounds.
    bool inDouble = false;      ///< It computes in `double` what the kernel does in `float`.

    auto fields() {
        return std::tie(units, kernel, purpose, target, addressBits, parameterBytes, groupLimit, marksWrites,
                        watchesFloats, sharesMemory, endsLoops, inDouble);
    }
};

/// What a judge needs to know about the events of one site.
struct Probe {
    /// What an event's object, offset and value hold.
    enum class Role : std::uint8_t {
        None,
        Access,      ///< The place that is reached, and for a store the bits.
        Declaration, ///< The private object that begins anew.
        Condition,   ///< The value is 0 or 1, or that of a `switch`.
        Barrier,     ///< The value has the Fence bits.
        Collective,  ///< Another function of the whole group.
        CopyTarget,  ///< The first element of an asynchronous copy. The value counts the elements.
        CopySource,  ///< It follows a CopyTarget. The value is the stride in global memory.
        /// The variable and index that hold a copy's event, if known. The value says whether they did
        /// already.
        CopyEvent,
        Wait,            ///< The same for the first event of wait_group_events. The value counts the events.
        SubGroupBarrier, ///< The value is the sub-group's id and the offset its size,
        SubGroupCollective, ///< and so it is here.
    };
    enum Trait : std::uint16_t {
        IsAtomic = 1,      ///< Or a plain read that only peeks at what an atomic then settles.
        HasGroupScope = 2, ///< An atomic that is atomic only within its group.
        Releases = 4,      ///< An atomic can follow it.
        Acquires = 8,      ///< It can follow a decision on what an atomic returned.
        IsVolatile = 16,
        PrecedesFence = 32, ///< With no barrier between them,
        FollowsFence = 64,  ///< and the same here.
        HasValue = 128,     ///< The event's value tells stores apart.
        IsAssembly = 256,   ///< A barrier for which only some work-items may be meant.
        Reads = 512,
        Writes = 1024,
        IsResultUnused = 2048, ///< What it reads goes nowhere, or only back to the same place.
    };

    /// One way out of a condition.
    struct Way {
        bool isDefault = false;
        std::int64_t low = 0; ///< The values that take it, unless it is the default.
        std::int64_t high = 0;
        std::vector<std::uint32_t> next; ///< The conditions and barriers that can come first, or `end`.

        auto fields() { return std::tie(isDefault, low, high, next); }
    };
    static constexpr std::uint32_t end = ~0U;
    static constexpr std::uint16_t allLanes = 0xffff;

    Role role = Role::None;
    std::uint16_t traits = 0;
    std::uint16_t lanes = allLanes; ///< A bit for each sixteenth of the site's bytes that is reached.
    /// A bit for each byte that a read must find written. Without any, one written byte will do.
    std::uint64_t neededBytes = 0;
    std::vector<Way> ways;
    std::uint32_t meeting = 0; ///< The site of the first barrier or the like that depends on a condition.

    bool is(Trait trait) const { return (traits & trait) != 0; }
    auto fields() { return std::tie(role, traits, lanes, neededBytes, ways, meeting); }
};

/// A site as it is reached through one chain of calls. Events and faults name places.
struct Place {
    static constexpr std::uint32_t none = ~0U;

    std::uint32_t site = 0;
    std::uint32_t caller = none; ///< The place of the call that led here.
};

/// What the kernel's code can do through a parameter, on any path.
struct ParameterUse {
    bool reads = false;
    bool writes = false;
    bool writesUnseen = false; ///< By means that the twin does not follow, such as inline assembly.
    bool isInspected = true;   ///< An inspected group notes every access through it.
    bool fillsList = false;    ///< The result of an atomic decides where, or whether, it writes.
    bool scatters = false;     ///< Other data, or a count of its own, decides where it writes.
};

/// An argument that a twin takes after the kernel's own. launch.h describes each kind.
struct AddedArgument {
    enum class Kind : std::uint8_t { State, Log, Setup, Extent, Map };

    Kind kind = Kind::State;
    std::uint32_t parameter = 0; ///< That an extent or a map belongs to.
};

/// What decides how a kernel's twin can be launched.
struct Behaviour {
    bool hasLoops = false;
    bool observesGroups = false; ///< Its result can depend on the local size,
    bool needsGroup = false;     ///< A work-item can't run without the others of its group.
    bool mayVary = false;        ///< or on the order of its atomics, its addresses or unset padding.
    bool polls = false;          ///< It makes decisions on atomic or volatile memory, and so may wait for it.
    bool mayDiverge = false;     ///< A barrier depends on a condition that can differ within a group.
    bool prints = false;
    bool writesAnywhere = false; ///< To global memory, through a pointer that may be no argument's.
    bool usesVariables = false;  ///< Of program scope, and of those that some kernel can change.
    bool dependsOnOrder = false; ///< Of its atomics, which is one cause of `mayVary`.
};

/// Whether a kernel's work-items ask for their place in one dimension.
struct DimensionUse {
    enum class Kind : std::uint8_t {
        None,
        Indirect, ///< They may, or have other ways to share out the work, such as atomics.
        Adapts,   ///< They do, and it is as good to launch them without it.
        Partial,  ///< They ask only for their group, or only for their place in it.
        Whole,
    };

    Kind kind = Kind::None;
    Site site; ///< The first that asks.

    auto fields() { return std::tie(kind, site); }
};

/// A program with a kernel of the original's name. If it uses program-scope variables, it also has the kernel
/// `variablesKernel`, which copies them out to a buffer or, if its second argument is not zero, in.
struct Twin {
    static constexpr const char* variablesKernel = "_cs_moveVariables";

    std::string problem; ///< Why the kernel can't be checked.
    Line problemLine;    ///< Where Clang finds an error, if that is why.
    std::string source;
    std::string options;
    std::vector<Parameter> parameters;
    std::vector<ParameterUse> uses; ///< One for each parameter.
    std::vector<AddedArgument> added;
    std::vector<Object> objects;
    std::vector<Site> sites;
    std::vector<Probe> probes; ///< One for each site.
    std::vector<Place> places;
    Behaviour behaviour;
    std::uint64_t variableBytes = 0;
    Counters counters;
    Steps steps;
    std::string watchedType;              ///< Of a scouting twin's expression.
    std::vector<DimensionUse> dimensions; ///< All three.

    auto fields() {
        return std::tie(problem, problemLine, source, options, parameters, uses, added, objects, sites,
                        probes, places, behaviour, variableBytes, counters, steps, watchedType, dimensions);
    }
};

} // namespace clscope::twin
