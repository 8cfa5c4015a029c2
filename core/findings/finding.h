#pragma once

#include "core/findings/rules.h"
#include "core/model/model.h"
#include <set>

namespace clscope::findings {

/// A line of a kernel, and the first work-item that did there what the finding is about. For a line of a
/// build, there is no kernel and no work-item.
struct KernelSite {
    std::string kernel;
    model::ObjectId program;
    twin::Line line;
    std::array<std::uint64_t, 3> workItem{};
    std::optional<std::int64_t> offset; ///< Of the access that it is about, in its object.

    bool hasWorkItem() const { return !kernel.empty(); }
    /// "blur.cl:16", or where the file is not known "kernel 'blur', line 16".
    std::string place() const {
        return (!line.file.empty() ? line.file + ':'
                : kernel.empty()   ? "the program's source, line "
                                   : "kernel '" + kernel + "', line ") +
               std::to_string(line.number);
    }
};

struct Related {
    std::string role; ///< "released here"
    model::CallId call;
    std::optional<KernelSite> kernelSite;
};

/// One mistake at one site. Repeats there only raise the count.
/// What the one note on a library's own warnings stands for.
struct LibraryDigest {
    std::string library;
    std::set<std::string> kernels;
};

struct Finding {
    Rule rule{};
    Severity severity = Severity::Note;
    std::uint64_t count = 1;
    std::string message; ///< One sentence, with the real names and numbers.
    std::string advice;
    model::CallId call;     ///< The first occurrence, whose stack gives the site. None only if no call fits.
    model::ObjectId object; ///< What it is about, if that is an object.
    std::vector<Related> related;
    std::string detail; ///< Preformatted lines, often none: a compiler's errors with their source lines.
    /// Where the site is in a helper function, the caller that tells this finding from that site's others.
    std::optional<model::Frame> caller;
    std::optional<KernelSite> kernelSite;
    std::string kernel;      ///< The name of the one that its call launched, if any.
    bool tellsCount = false; ///< The message has the count in it, as "3 events were never released" does.
    bool isProbe = false;    ///< A failed call that only asks what is available.
    Nanoseconds cost = 0;    ///< The time that it was measured to waste, if it is about speed.
    std::optional<LibraryDigest> digest;
};

/// What a gap leaves of the verdict of `check`.
enum class Doubt : std::uint8_t {
    None,
    NoPass,   ///< It can still fail, on what was seen.
    NoVerdict ///< So much is missing that it can neither pass nor fail.
};

/// Something that was not seen or not checked.
struct Gap {
    std::string_view kind; ///< "dropped-calls". Scripts rely on these.
    std::uint64_t count = 1;
    std::string message; ///< Its cause, and then its remedy.
    std::vector<Rule> weakens;
    model::CallId call; ///< Where it first happened, if that is known.
    Doubt doubt = Doubt::None;
    std::vector<std::string> kernels; ///< The names of those that it is confined to, if it is.
    std::string cause;                ///< What tells it from other gaps of its kind. It has no count in it.
};

/// The kind of the gap of a kernel that --check-kernels could not check.
inline constexpr std::string_view uncheckedKernelGap = "kernel-not-checked";

/// How much of the run the checks saw.
struct Share {
    std::uint64_t calls = 0;
    std::uint64_t skippedCalls = 0;
    std::uint64_t launches = 0;
    std::uint64_t checkedLaunches = 0; ///< By --check-kernels.
    std::uint64_t workItems = 0;
    /// Those that were also checked for races, barriers and unwritten values. None if the session does not
    /// say.
    std::optional<std::uint64_t> inspectedItems = 0;
};

struct Coverage {
    std::vector<Gap> gaps;
    std::string scope; ///< What was looked for, and which options would look further.
    /// What every report says first: that kernels which an option was to look into were closed to it.
    std::string headline;
    Share share;

    bool complete() const { return gaps.empty(); }
};

struct Analysis {
    std::vector<Finding> findings; ///< The most severe first, and of those the costliest.
    Coverage coverage;
    std::size_t suppressed = 0; ///< How many findings and unchecked kernels the suppressions accepted.
};

/// Runs every rule. The session may still be growing.
Analysis analyze(const model::Model& model);

} // namespace clscope::findings
