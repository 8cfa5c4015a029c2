#include "core/lab/source.h"

#include "core/api/build_log.h"
#include "core/base/installation.h"
#include "core/lab/experiment/build_options.h"
#include "core/twin/compiler.h"

#include <fmt/core.h>

namespace clscope::lab {
namespace fs = std::filesystem;

namespace {

fs::path sourceFolderOf(const Experiment& experiment) {
    return (experiment.folder / experiment.source).lexically_normal().parent_path();
}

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
    if (!mayInclude(experiment))
        return experiment.code;
    const protocol::Build build = buildRequestOf(experiment);
    const std::string whole = twin::Compiler(installation::compiler())
                                  .expand({build.source, build.options, build.folder})
                                  .withIncludes;
    return whole.empty() ? experiment.code : whole;
}

std::optional<std::string> builtCodeWithIncludes(const Experiment& experiment, const Program& program) {
    if (mayInclude(experiment) && !program.source.problem.empty())
        return std::nullopt;
    return program.source.withIncludes.empty() ? experiment.code : program.source.withIncludes;
}

void addStructLayouts(Program& program) {
    for (KernelSignature& kernel : program.kernels) {
        const twin::KernelFacts* signature = program.facts.kernel(kernel.name);
        if (!signature || signature->parameters.size() != kernel.parameters.size())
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
