#include "core/api/build_log.h"
#include "core/findings/inspection.h"
#include "core/model/program_files.h"
#include "core/twin/source_files.h"

namespace clscope::findings {
namespace {

using SourceFiles = std::vector<twin::SourceFile>;

/// The line in the file that the user knows.
twin::Line lineOfMessage(const api::Diagnostic& diagnostic, const SourceFiles& files) {
    const auto number = static_cast<std::uint32_t>(diagnostic.line);
    if (!diagnostic.inProgramSource())
        return {diagnostic.file, number};
    twin::Line line{{}, number, number};
    placeInFile(line, files);
    line.file.erase(0, line.file.rfind('/') + 1);
    return line;
}

std::string withPlace(const api::Diagnostic& diagnostic, const SourceFiles& files) {
    if (diagnostic.line == 0)
        return diagnostic.message;
    const twin::Line line = lineOfMessage(diagnostic, files);
    return fmt::format("line {} of {}: {}", line.number, line.file.empty() ? "its source" : line.file,
                       diagnostic.message);
}

/// The source line with a caret under the column. Kernels in string literals are often one long line.
std::string excerpt(std::string_view source, const api::Diagnostic& diagnostic, const SourceFiles& files) {
    constexpr std::size_t reach = 60;
    const std::string_view line = lineOf(source, diagnostic.line);
    const std::size_t column = std::min<std::size_t>(std::max(diagnostic.column, 1) - 1, line.size());
    const std::size_t start = column > reach ? column - reach : 0;
    std::string shown(line.substr(start, 2 * reach));
    std::ranges::replace(shown, '\t', ' ');
    return fmt::format("{:5} | {}\n      | {}^\n", lineOfMessage(diagnostic, files).number, shown,
                       std::string(column - start, ' '));
}

std::string annotate(const std::vector<api::Diagnostic>& errors, const std::string* source,
                     const SourceFiles& files) {
    constexpr std::size_t maxShown = 5;
    std::string text;
    for (const api::Diagnostic& error : errors | std::views::take(maxShown)) {
        text += withPlace(error, files) + '\n';
        if (source && error.line > 0 && error.inProgramSource())
            text += excerpt(*source, error, files);
    }
    if (errors.size() > maxShown)
        text += fmt::format("and {}\n", counted(errors.size() - maxShown, "more error"));
    return text;
}

/// The first line of a log that has no diagnostic in a known form, and the second if the first only leads to
/// it.
std::string openingOf(std::string_view log) {
    log.remove_prefix(std::min(log.find_first_not_of(" \r\n"), log.size()));
    std::string_view first = lineOf(log, 1);
    first = first.substr(0, first.find_last_not_of(' ') + 1);
    return first.ends_with(':') ? fmt::format("{} {}", first, lineOf(log, 2)) : std::string(first);
}

void reportBuild(Inspection& inspection, CallId call, ObjectId program, const std::string& log) {
    const Model& model = inspection.model;
    if (inspection.claimed(call) || inspection.probes.includes(call))
        return;
    // One function often builds all of a program's kernels, and each source has a mistake of its own.
    const std::string* source = programOf(model, program).source;
    const auto variant = source ? static_cast<int>(std::hash<std::string>()(*source)) : 0;
    Finding* finding = inspection.claim(Rule::BuildFailure, Severity::Error, call, variant);
    if (!finding)
        return;
    std::vector<api::Diagnostic> errors = api::parseBuildLog(log);
    std::erase_if(errors,
                  [](const api::Diagnostic& d) { return d.severity != api::Diagnostic::Severity::Error; });
    const SourceFiles& files = filesOf(model, program);
    const std::string firstLine = openingOf(log);
    const std::string reason = !errors.empty()
                                   ? (errors[0].line > 0 ? " at " : ": ") + withPlace(errors[0], files)
                               : !firstLine.empty() ? fmt::format(": {}", firstLine)
                                                    : ", and the driver gave no log";
    finding->message = fmt::format("{} failed{}{}{}", functionOf(model, call),
                                   program ? " for " + nameOf(model, program) : "", reason,
                                   reason.ends_with('.') || reason.ends_with('?') ? "" : ".");
    finding->advice =
        "Correct the source or the options. To see such errors without clscope, print CL_PROGRAM_BUILD_LOG "
        "from clGetProgramBuildInfo when a build fails.";
    if (model[call].function == Function::clLinkProgram && errors.empty())
        finding->advice = "Look for a function that no input program defines, or that two of them do.";
    finding->detail = errors.empty() ? log.substr(0, 2000) : annotate(errors, source, files);
    finding->object = program;
    if (program && model[program].createdBy != call)
        relateCreation(model, program, finding->related);
}

bool isCompilerVerdict(int status) {
    return status == CL_BUILD_PROGRAM_FAILURE || status == CL_COMPILE_PROGRAM_FAILURE ||
           status == CL_LINK_PROGRAM_FAILURE;
}

} // namespace

void findBuildFailures(Inspection& inspection) {
    const Model& model = inspection.model;
    if (model[ObjectKind::Program].created == 0)
        return;
    for (const ObjectId id : model.objects.ids()) {
        if (model[id].kind != ObjectKind::Program)
            continue;
        for (const model::Build& build : programOf(model, id).builds)
            if (build.failed && (!model[build.call].failed() || isCompilerVerdict(model[build.call].status)))
                reportBuild(inspection, build.call, id, build.log);
    }
    // A failed link need not return a program to hold its log.
    for (const CallId call : model.failedCalls)
        if (isCompilerVerdict(model[call].status))
            reportBuild(inspection, call, {}, {});
}

} // namespace clscope::findings
