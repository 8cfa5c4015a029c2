#pragma once

#include "core/session/fields.h"
#include "core/twin/facts.h"
#include "core/twin/faults.h"
#include "core/twin/profile.h"

/// The records about the insides of kernels, in the manner of notes.h.
namespace clscope::session {

/// How far a kernel's twin checked a launch.
struct LaunchChecks {
    Word limits = 0; ///< CheckLimit bits.
    // Each has a bit for each of the first 64 arguments.
    Word mayRead = 0;
    Word mayWrite = 0;
    Word didRead = 0;
    Word didWrite = 0;
    std::optional<Word> inspectedItems; ///< Sessions of format 2.0 do not say.
};

struct CheckedLaunch {
    static constexpr Kind recordKind = Kind::CheckedLaunch;

    Word token = 0;
    Word step = 0;
    LaunchChecks checks;

    auto fields() {
        return std::tie(token, checks.limits, checks.mayRead, checks.mayWrite, checks.didRead,
                        checks.didWrite, step, checks.inspectedItems);
    }
};

struct KernelFault {
    static constexpr Kind recordKind = Kind::KernelFault;

    Word token = 0;
    Word step = 0;
    twin::Fault fault;

    auto fields() {
        const auto ofSite = [](twin::Site& site) {
            return std::tie(site.kind, site.bytes, site.alignment, site.line.number, site.line.inProgram,
                            site.line.file, site.line.text, site.function, site.type);
        };
        twin::Object& object = fault.object;
        return std::tuple_cat(std::tie(token, fault.kind, fault.argument, fault.item, fault.otherItem,
                                       fault.value, fault.furthest, fault.raceTraits, fault.pixel),
                              std::tie(object.kind, object.space, object.bytes, object.isArray,
                                       object.element.bytes, object.element.padding, object.name,
                                       object.element.name),
                              ofSite(fault.site), ofSite(fault.other),
                              std::tie(step, fault.stretch, fault.callers, fault.otherCallers));
    }
};

/// A read or a map took bytes to the host that no command had written, though checked launches could have.
struct UnwrittenRead {
    static constexpr Kind recordKind = Kind::UnwrittenRead;

    Word token = 0;
    Word launch = 0;   ///< The token of the last that could,
    Word argument = 0; ///< and through what.
    Word elementBytes = 0;
    Word bytes = 0;
    Word first = 0; ///< In the command's buffer. So is
    Word end = 0;   ///< the byte after the last.
    Word runs = 0;
    bool isScattered = false; ///< Data decides where a launch wrote.

    auto fields() {
        return std::tie(token, launch, argument, elementBytes, bytes, first, end, runs, isScattered);
    }
};

/// --as-device makes the build that the thread is in fail.
struct LackingExtension {
    static constexpr Kind recordKind = Kind::LackingExtension;

    std::string extension;
    twin::Warning error;

    auto fields() { return std::tie(extension, error); }
};

struct CountedLaunch {
    static constexpr Kind recordKind = Kind::CountedLaunch;

    Word token = 0;
    twin::Profile profile;

    auto fields() { return std::tie(token, profile); }
};

/// What the compiler knows of a program's latest build for a device.
struct ProgramFacts {
    static constexpr Kind recordKind = Kind::ProgramFacts;

    Word program = 0;
    Word device = 0;
    twin::Facts facts;
    /// Its source, unless that is what the program's calls show. A binary's is from an earlier run.
    ListToTheEnd<twin::GivenSource> units;

    auto fields() { return std::tie(program, device, facts, units); }
};

/// The files that the recorder found a source to be made of. It may come before or after the programs that
/// have this source.
struct ProgramFiles {
    static constexpr Kind recordKind = Kind::ProgramFiles;

    Word sourceHash = 0; ///< Its hashOfText().
    std::vector<twin::SourceFile> files;

    auto fields() { return std::tie(sourceHash, files); }
};

} // namespace clscope::session
