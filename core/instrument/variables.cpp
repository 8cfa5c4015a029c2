#include "core/instrument/variables.h"

#include "core/instrument/types.h"

namespace clscope::instrument {
namespace {

using Variables = std::set<const VarDecl*>;

bool isOfProgram(const VarDecl* variable) {
    return variable && variable->hasGlobalStorage() && spaceOf(variable->getType()) != twin::Space::Local;
}

/// Operands that do not run count too, as that of `sizeof` does.
void addNamed(const Stmt* node, Variables& named) {
    if (!node)
        return;
    const auto* name = dyn_cast<clang::DeclRefExpr>(node);
    if (const VarDecl* variable = name ? variableOf(name) : nullptr;
        isOfProgram(variable) && named.insert(variable->getCanonicalDecl()).second)
        addNamed(variable->getAnyInitializer(), named);
    for (const Stmt* child : node->children())
        addNamed(child, named);
}

/// Those whose name is used for anything but a load. `isLoaded` says whether the node's lvalue is.
void addChangeable(const Stmt* node, bool isLoaded, Variables& changeable) {
    if (!node)
        return;
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(node); name && !isLoaded) {
        const VarDecl* variable = variableOf(name);
        if (isOfProgram(variable) && spaceOf(variable->getType()) == twin::Space::Global &&
            !variable->getType().isConstant(variable->getASTContext()))
            changeable.insert(variable->getCanonicalDecl());
    }
    const auto* conversion = dyn_cast<clang::ImplicitCastExpr>(node);
    const bool loads = (conversion && conversion->getCastKind() == clang::CK_LValueToRValue) ||
                       isa<clang::UnaryExprOrTypeTraitExpr>(node);
    const bool leadsToPart =
        (conversion && conversion->getCastKind() == clang::CK_ArrayToPointerDecay) ||
        isa<clang::ParenExpr, clang::MemberExpr, clang::ArraySubscriptExpr, clang::ExtVectorElementExpr>(
            node);
    for (const Stmt* child : node->children())
        addChangeable(child, loads || (isLoaded && leadsToPart), changeable);
}

bool holdsPointer(const clang::ASTContext& context, QualType type) {
    const twin::Type described = describeType(context, context.getBaseElementType(type));
    return described.name == "pointer" ||
           std::ranges::count(described.members, "pointer", &twin::Field::type) > 0;
}

} // namespace

std::vector<Span> unusedTables(const Survey& survey) {
    const clang::TranslationUnitDecl* unit = survey.context.getTranslationUnitDecl();
    std::map<std::size_t, int> declared; // By where the statement begins.
    for (const clang::Decl* declaration : unit->decls())
        ++declared[survey.text.offsetOf(declaration->getBeginLoc())];
    const auto isTable = [&](const VarDecl* variable) {
        return variable && variable->getInit() && variable->getType()->isArrayType() &&
               spaceOf(variable->getType()) == twin::Space::Constant && !variable->hasAttrs() &&
               !builtinName(survey.context.getBaseElementType(variable->getType())).empty() &&
               declared[survey.text.offsetOf(variable->getBeginLoc())] == 1;
    };
    Variables named;
    for (const FunctionDecl* function : survey.functions)
        addNamed(function->getBody(), named);
    for (const clang::Decl* declaration : unit->decls())
        if (const auto* variable = dyn_cast<VarDecl>(declaration); variable && !isTable(variable))
            addNamed(variable->getInit(), named);

    // A table keeps its name and its size, which a type may mention, and loses its values.
    std::vector<Span> spans;
    for (const clang::Decl* declaration : unit->decls()) {
        const auto* variable = dyn_cast<VarDecl>(declaration);
        const auto* values = isTable(variable) ? dyn_cast<clang::InitListExpr>(variable->getInit()) : nullptr;
        if (values && !named.contains(variable->getCanonicalDecl()) &&
            variable->getTypeSourceInfo()->getType()->isConstantArrayType())
            spans.push_back({survey.text.offsetOf(values->getLBraceLoc()) + 1,
                             survey.text.offsetOf(values->getRBraceLoc())});
    }
    return spans;
}

Code kernelThatMovesVariables(Draft& draft) {
    const clang::ASTContext& context = draft.survey.context;
    Variables changeable, named;
    for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
        const auto* variable = dyn_cast<VarDecl>(declaration);
        addChangeable(variable ? variable->getInit() : declaration->getBody(), false, changeable);
    }
    for (const FunctionDecl* function : draft.survey.functions)
        addNamed(function->getBody(), named);
    draft.twin.behaviour.usesVariables = std::ranges::find_first_of(named, changeable) != named.end();
    if (!draft.twin.behaviour.usesVariables)
        return {};

    // A function's own static variables can't be named from outside it. They stay with each twin.
    Code moves;
    for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
        const auto* variable = dyn_cast<VarDecl>(declaration);
        if (!changeable.contains(variable))
            continue;
        if (holdsPointer(context, variable->getType()))
            throw Unsupported(
                fmt::format("the program-scope variable '{}' holds a pointer, which means nothing "
                            "to a copy of the kernel",
                            variable->getNameAsString()));
        moves += fmt::format("_cs_move((__global uchar*)&{0}, _cs_kept + {1}, sizeof({0}), _cs_inwards);\n",
                             variable->getNameAsString(), draft.twin.variableBytes);
        draft.twin.variableBytes += bytesOf(context, variable->getMostRecentDecl()->getType());
    }
    return fmt::format("\n__kernel void {}(__global uchar* _cs_kept, uint _cs_inwards) {{\n{}}}\n",
                       twin::Twin::variablesKernel, moves);
}

} // namespace clscope::instrument
