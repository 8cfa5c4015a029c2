#include "core/instrument/instrument.h"

#include "core/instrument/double_precision.h"
#include "core/instrument/front_end.h"
#include "core/instrument/kernel_facts.h"
#include "core/instrument/link.h"
#include "core/instrument/printer.h"
#include "core/instrument/struct_values.h"
#include "core/instrument/types.h"
#include "core/instrument/variable_facts.h"
#include "core/instrument/watched.h"

namespace clscope::instrument {
namespace {

std::vector<const FunctionDecl*> kernelsOf(const clang::ASTContext& context) {
    std::vector<const FunctionDecl*> kernels;
    for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls())
        if (const auto* function = dyn_cast<FunctionDecl>(declaration);
            function && function->hasAttr<clang::OpenCLKernelAttr>() &&
            function->doesThisDeclarationHaveABody())
            kernels.push_back(function);
    return kernels;
}

void surveyKernel(const twin::Expanded& unit, const twin::TwinRequest& request,
                  const std::function<void(const Survey&)>& use) {
    bool isFound = false;
    parse(unit, request.addressBits, [&](clang::ASTContext& context) {
        const Text text(context, unit);
        for (const FunctionDecl* kernel : kernelsOf(context)) {
            // PoCL renames a kernel that is named like a builtin function.
            if (kernel->getName() == request.kernel || "_cl_" + kernel->getNameAsString() == request.kernel) {
                use(Survey(*kernel, text));
                isFound = true;
            }
        }
    });
    if (!isFound)
        throw Unsupported("Clang finds no kernel of that name in the source");
}

} // namespace

twin::Twin rewrite(const twin::TwinRequest& request) try {
    twin::Expanded unit = link(request.units);
    if (request.inDouble) {
        const twin::Expanded single = unit;
        surveyKernel(single, request,
                     [&](const Survey& survey) { unit = inDoublePrecision(single, survey); });
    }
    twin::Twin twin;
    const auto write = [&](const Survey& survey) {
        twin = request.purpose == twin::Purpose::Plain
                   ? twin::Twin{.source = unit.text, .parameters = describeParameters(survey.kernel)}
                   : writeTwin(survey, request);
    };
    if (unit.expression.empty()) {
        surveyKernel(unit, request, write);
    } else {
        twin::Expanded watching;
        surveyKernel(unit, request,
                     [&](const Survey& survey) { watching = withWatchedExpression(unit, survey); });
        try {
            surveyKernel(watching, request, write);
        } catch (const Rejected& rejected) {
            throw Unsupported(rejected.reason.what());
        }
    }
    twin.options = unit.driverOptions + "-w";
    return twin;
} catch (const Rejected& rejected) {
    return {.problem = rejected.what(), .problemLine = rejected.line};
} catch (const std::exception& error) {
    return {.problem = error.what()};
}

twin::Facts describe(const twin::FactsRequest& request) {
    twin::Facts facts;
    for (const twin::Expanded& unit : request.units)
        facts.includes.insert(facts.includes.end(), unit.includes.begin(), unit.includes.end());
    if (request.units.size() == 1)
        for (const std::uint32_t line : request.units[0].deadLines)
            facts.markedLines.push_back({{.number = line, .inProgram = line}});
    try {
        const twin::Expanded unit = link(request.units);
        parse(unit, request.addressBits, [&](clang::ASTContext& context) {
            const Text text(context, unit);
            for (const FunctionDecl* kernel : kernelsOf(context)) {
                addKernelFacts(*kernel, text, facts);
                addStructValues(*kernel, facts);
            }
            addVariables(context, text, facts);
        });
    } catch (const std::exception& error) {
        facts.problem = error.what();
    }
    return facts;
}

} // namespace clscope::instrument
