#include "core/instrument/instrument.h"

#include "core/instrument/front_end.h"
#include "core/instrument/kernel_facts.h"
#include "core/instrument/link.h"
#include "core/instrument/printer.h"
#include "core/instrument/struct_values.h"
#include "core/instrument/variable_facts.h"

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

} // namespace

twin::Twin rewrite(const twin::TwinRequest& request) try {
    const twin::Expanded unit = link(request.units);
    twin::Twin twin{.problem = "Clang finds no kernel of that name in the source"};
    parse(unit, request.addressBits, [&](clang::ASTContext& context) {
        const Text text(context, unit);
        for (const FunctionDecl* kernel : kernelsOf(context))
            // PoCL renames a kernel that is named like a builtin function.
            if (kernel->getName() == request.kernel || "_cl_" + kernel->getNameAsString() == request.kernel)
                twin = writeTwin(Survey(*kernel, text), request);
    });
    twin.options = unit.driverOptions + "-w";
    return twin;
} catch (const std::exception& error) {
    return {.problem = error.what()};
}

twin::Facts describe(const twin::FactsRequest& request) {
    twin::Facts facts;
    for (const twin::Expanded& unit : request.units)
        facts.includes.insert(facts.includes.end(), unit.includes.begin(), unit.includes.end());
    try {
        const twin::Expanded unit = link(request.units);
        facts.warnings = parseAndWarn(unit, request.addressBits, [&](clang::ASTContext& context) {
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
