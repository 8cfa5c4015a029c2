#include "core/instrument/variable_facts.h"

#include "core/instrument/dimensions.h"
#include "core/instrument/types.h"

namespace clscope::instrument {
namespace {

std::uint8_t globalIdsWithin(const Stmt* node, const clang::ASTContext& context) {
    if (!node)
        return 0;
    const std::optional<unsigned> dimension = dimensionAskedOf("get_global_id", node, context);
    unsigned bits = dimension ? 1U << *dimension : 0;
    for (const Stmt* child : node->children())
        bits |= globalIdsWithin(child, context);
    return static_cast<std::uint8_t>(bits);
}

void addVariablesWithin(const Stmt* node, const Stmt* scope, const Text& text,
                        twin::FunctionFacts& function) {
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(node))
        for (const clang::Decl* declaration : declarations->decls())
            if (const auto* variable = dyn_cast<VarDecl>(declaration))
                function.variables.push_back(describeVariable(*variable, scope, text));
    for (const Stmt* child : node->children())
        if (child)
            addVariablesWithin(child, isa<clang::CompoundStmt, clang::ForStmt>(node) ? node : scope, text,
                               function);
}

} // namespace

twin::Variable describeVariable(const VarDecl& declared, const Stmt* scope, const Text& text) {
    const clang::ASTContext& context = declared.getASTContext();
    twin::Variable variable{.name = declared.getNameAsString(),
                            .space = spaceOf(declared.getType()),
                            .type = describeType(context, context.getBaseElementType(declared.getType())),
                            .line = text.lineAt(declared.getLocation()),
                            .lastLine = scope ? text.lineAt(scope->getEndLoc()).number : 0,
                            .globalIds = globalIdsWithin(declared.getInit(), context)};
    for (const auto* array = context.getAsConstantArrayType(declared.getType()); array;
         array = context.getAsConstantArrayType(array->getElementType()))
        variable.extents.push_back(array->getSize().getZExtValue());
    // Generated source may be one line with thousands of variables.
    constexpr std::size_t longestLine = 400;
    variable.line.text.resize(std::min(variable.line.text.size(), longestLine));
    return variable;
}

void addVariables(const clang::ASTContext& context, const Text& text, twin::Facts& facts) {
    const clang::SourceManager& sources = context.getSourceManager();
    for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
        if (!sources.isWrittenInMainFile(sources.getFileLoc(declaration->getLocation())))
            continue;
        if (const auto* variable = dyn_cast<VarDecl>(declaration))
            facts.variables.push_back(describeVariable(*variable, nullptr, text));
        const auto* function = dyn_cast<FunctionDecl>(declaration);
        if (!function || !function->doesThisDeclarationHaveABody())
            continue;
        twin::FunctionFacts& described = facts.functions.emplace_back();
        described.name = function->getNameAsString();
        for (const clang::ParmVarDecl* parameter : function->parameters())
            described.variables.push_back(describeVariable(*parameter, function->getBody(), text));
        addVariablesWithin(function->getBody(), nullptr, text, described);
    }
}

} // namespace clscope::instrument
