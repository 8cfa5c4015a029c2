#include "core/instrument/kernel_facts.h"

#include "core/instrument/dimensions.h"
#include "core/instrument/non_finite_facts.h"
#include "core/instrument/optional_inputs.h"
#include "core/instrument/parameter_offsets.h"
#include "core/instrument/types.h"
#include "core/instrument/uses.h"

namespace clscope::instrument {
namespace {

void addPixelType(const CallExpr* call, const Survey& survey, const Origins& origins,
                  twin::KernelFacts& facts) {
    const QualType pixel = builtinOf(call) == Builtin::ImageRead
                               ? call->getType()
                               : call->getArg(call->getNumArgs() - 1)->getType();
    const Origins::Set images = origins.ofPointer(call->getArg(0));
    for (std::size_t i = 0; i < facts.parameters.size(); ++i)
        if (images.contains(survey.kernel.getParamDecl(i)))
            facts.parameters[i].pixel = pixel->hasFloatingRepresentation()        ? "float"
                                        : pixel->hasSignedIntegerRepresentation() ? "int"
                                                                                  : "uint";
}

void addCalls(const Survey& survey, const Origins& origins, twin::KernelFacts& facts) {
    std::set<std::string> builtins;
    for (const Stmt* node : survey.nodes) {
        const auto* call = dyn_cast<CallExpr>(node);
        if (!call)
            continue;
        const std::string name = calledName(call);
        const Builtin builtin = builtinOf(call);
        if (builtin != Builtin::None)
            builtins.insert(name);
        else if (std::ranges::count(facts.functions, name) == 0)
            facts.functions.push_back(name);
        if ((builtin == Builtin::ImageRead || builtin == Builtin::ImageWrite) && call->getNumArgs() > 0)
            addPixelType(call, survey, origins, facts);
        for (const char* function : {"get_global_id", "get_local_id", "get_group_id"})
            if (const std::optional<unsigned> dimension = dimensionAskedOf(function, call, survey.context))
                facts.dimensions = std::max(facts.dimensions, *dimension + 1);
    }
    facts.builtins.assign(builtins.begin(), builtins.end());
}

} // namespace

void addKernelFacts(const FunctionDecl& kernel, const Text& text, twin::Facts& program) {
    twin::KernelFacts& facts = program.kernels.emplace_back(
        twin::KernelFacts{.name = kernel.getNameAsString(), .functions = {kernel.getNameAsString()}});
    for (const twin::Parameter& parameter : describeParameters(kernel))
        facts.parameters.push_back({parameter});
    try {
        const Survey survey(kernel, text);
        const Origins origins(survey);
        const std::vector<twin::ParameterUse> uses = usesOf(survey, origins);
        const std::vector<std::vector<std::uint32_t>> offsets = offsetsOfParameters(survey, origins);
        const std::vector<bool> isOptional = findOptionalInputs(survey, origins);
        for (std::uint32_t i = 0; twin::ParameterFacts & parameter : facts.parameters) {
            const bool isMemory = parameter.kind != twin::Parameter::Kind::Value &&
                                  parameter.kind != twin::Parameter::Kind::Sampler;
            parameter.mayRead =
                isMemory ? uses[i].reads : !survey.usageOf(kernel.getParamDecl(i)).mentions.empty();
            parameter.mayWrite = isMemory && uses[i].writes;
            if (isMemory && parameter.mayRead && isOptional[i])
                program.optionalInputs.push_back({facts.name, i});
            parameter.offsets = offsets[i++];
        }
        addCalls(survey, origins, facts);
        addNonFiniteUses(survey, facts);
    } catch (const Unsupported& reason) {
        facts.problem = reason.what();
    }
}

} // namespace clscope::instrument
