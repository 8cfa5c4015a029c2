#include "core/lab/source.h"

#include "core/api/build_log.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/base/units.h"
#include "core/base/words.h"
#include "core/lab/experiment/build_options.h"
#include "core/twin/compiler.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>

namespace clscope::lab {
namespace fs = std::filesystem;

namespace {

constexpr std::uint64_t maxExpandedBytes = 16 << 20;

fs::path sourceFolderOf(const Experiment& experiment) {
    return (experiment.folder / experiment.source).lexically_normal().parent_path();
}

/// What follows "#NAME" in the line, if it is that directive.
std::optional<std::string_view> operandOf(std::string_view line, std::string_view directive) {
    line = trimmed(line);
    if (!line.starts_with('#') || !trimmed(line.substr(1)).starts_with(directive))
        return std::nullopt;
    return trimmed(trimmed(line.substr(1)).substr(directive.size()));
}

struct IncludeExpander {
    std::vector<fs::path> searched;
    std::set<fs::path> closed; ///< Files that are being expanded, or have had their #pragma once.
    std::string code;

    fs::path find(std::string_view operand, const fs::path& beside) const {
        const std::vector<std::string> pieces = split(operand, "\"<>");
        std::vector<fs::path> folders = searched;
        folders.insert(folders.begin(), beside);
        std::error_code missing;
        for (const fs::path& folder : folders)
            if (pieces.size() > 1 && is_regular_file(folder / pieces[1], missing))
                return canonical(folder / pieces[1]);
        return {};
    }

    /// True if the text has #pragma once.
    bool expand(const std::string& text, const fs::path& folder) {
        bool once = false;
        std::istringstream lines(text);
        for (std::string line; std::getline(lines, line);) {
            if (code.size() > maxExpandedBytes)
                throw Error("with its includes, the source is over the limit of " +
                            formatBytes(maxExpandedBytes));
            const std::optional<std::string_view> included = operandOf(line, "include");
            const fs::path file = included ? find(*included, folder) : fs::path();
            if (operandOf(line, "pragma") == "once")
                once = true;
            else if (file.empty())
                code += line + '\n';
            else if (closed.insert(file).second &&
                     !expand(readFile(file, maxExpandedBytes), file.parent_path()))
                closed.erase(file);
        }
        return once;
    }
};

bool mayTakeStruct(const Parameter& parameter) {
    return !parameter.type && parameter.kind <= Parameter::Kind::Constant && parameter.typeName != "void";
}

} // namespace

bool mayInclude(const Experiment& experiment) {
    return experiment.code.find("include") != std::string::npos;
}

// The build runs in the source's folder, since drivers cannot be given a folder with a space in its path.
protocol::Build buildRequestOf(const Experiment& experiment) {
    const fs::path folder = sourceFolderOf(experiment);
    const std::string options = mapIncludeFolders(experiment.options, [&](const std::string& path) {
        return (experiment.folder / path).lexically_normal().lexically_proximate(folder).string();
    });
    return {0, folder, experiment.code, mayInclude(experiment) ? withIncludeFolder(options, ".") : options};
}

std::string codeWithIncludes(const Experiment& experiment) {
    IncludeExpander expander;
    mapIncludeFolders(experiment.options, [&](const std::string& path) {
        expander.searched.push_back(experiment.folder / path);
        return path;
    });
    expander.searched.push_back(sourceFolderOf(experiment));
    expander.expand(experiment.code, sourceFolderOf(experiment));
    return expander.code;
}

void addStructLayouts(const protocol::Build& request, Program& program) {
    const auto takesStruct = [](const KernelSignature& kernel) {
        return std::ranges::any_of(kernel.parameters, mayTakeStruct);
    };
    if (std::ranges::none_of(program.kernels, takesStruct))
        return;
    const twin::Signatures described =
        twin::Compiler(installation::compiler()).describe({request.source, request.options, request.folder});
    for (KernelSignature& kernel : program.kernels) {
        const auto signature = std::ranges::find(described.kernels, kernel.name, &twin::Signature::kernel);
        if (signature == described.kernels.end() || signature->parameters.size() != kernel.parameters.size())
            continue;
        for (std::size_t index = 0; Parameter & parameter : kernel.parameters) {
            const twin::Type& type = signature->parameters[index++].type;
            if (!mayTakeStruct(parameter) || (parameter.bytes > 0 && parameter.bytes != type.bytes))
                continue;
            parameter.bytes = type.bytes;
            parameter.layout = data::structTypeOf(type);
        }
    }
}

std::string describeBuildFailure(const Experiment& experiment, const std::string& log) {
    const std::string source = experiment.source.empty() ? "code" : experiment.source;
    for (const api::Diagnostic& diagnostic : api::parseBuildLog(log)) {
        if (diagnostic.severity != api::Diagnostic::Severity::Error)
            continue;
        const std::string& file = diagnostic.inProgramSource() ? source : diagnostic.file;
        return "the build failed: " +
               (diagnostic.line > 0 ? fmt::format("{}:{}: ", file, diagnostic.line) : "") +
               diagnostic.message;
    }
    return "the build failed";
}

} // namespace clscope::lab
