#include "core/instrument/rewriter.h"
#include "core/instrument/types.h"

#include <bit>

namespace clscope::instrument {
namespace {

/// A private object has one mark for each 2^grain bytes, which is its smallest scalar.
unsigned grainOf(const clang::ASTContext& context, QualType type) {
    type = context.getBaseElementType(type);
    if (const auto* vector = type->getAs<clang::VectorType>())
        return grainOf(context, vector->getElementType());
    const clang::RecordDecl* record = type->getAsRecordDecl();
    unsigned grain = record ? 3 : std::countr_zero(bytesOf(context, type) | 8);
    if (record)
        for (const clang::FieldDecl* field : record->fields())
            grain = std::min(grain, grainOf(context, field->getType()));
    return grain;
}

std::uint64_t markCountOf(const clang::ASTContext& context, QualType type) {
    return (bytesOf(context, type) >> grainOf(context, type)) + 1;
}

} // namespace

Rewriter::Code Rewriter::addressOf(const Code& pointer, twin::Space space) {
    return fmt::format("_CS_{}ADDRESS({})", space == twin::Space::Constant ? "CONSTANT_" : "", pointer);
}

Rewriter::Code Rewriter::traitsOf(twin::Space space) {
    return space == twin::Space::Local ? "_CS_LOCAL" : space == twin::Space::Private ? "_CS_PRIVATE" : "0";
}

Rewriter::Code Rewriter::companionOf(const void* owner) {
    const auto [entry, isNew] = m_companions.try_emplace(owner);
    if (isNew) {
        entry->second = newName();
        m_locals += fmt::format("_cs_Bounds {} = _cs_null();\n", entry->second);
    }
    return entry->second;
}

Rewriter::Code Rewriter::flagOf(const VarDecl* variable) {
    const auto [entry, isNew] = m_marks.try_emplace(variable);
    if (isNew) {
        entry->second = newName();
        m_locals += fmt::format("bool {} = true;\n", entry->second);
    }
    return entry->second;
}

Rewriter::Code Rewriter::marksOf(const VarDecl* variable) {
    const auto [entry, isNew] = m_marks.try_emplace(variable);
    if (isNew) {
        entry->second = newName();
        // Being volatile keeps them out of the registers, which every group would pay for.
        m_locals += fmt::format("volatile uchar {}[{}];\n", entry->second,
                                markCountOf(m_context, variable->getType()));
    }
    return entry->second;
}

Rewriter::Code Rewriter::clearMarks(const VarDecl* variable) {
    return fmt::format("_cs_clearMarks(_cs, _cs_deep, {0}, sizeof {0}); ", marksOf(variable));
}

Rewriter::Code Rewriter::boundsOfObject(const VarDecl* variable) {
    const twin::Space space = spaceOf(variable->getType());
    if (variable->getType()->isIncompleteType())
        return fmt::format("_cs_unknown({})", traitsOf(space));
    // A pointer parameter's entry in the table describes what it points to.
    const bool isParameter = variable->getType()->isPointerType() && isa<clang::ParmVarDecl>(variable);
    const Code extent =
        fmt::format("{}, sizeof({}), {}", addressOf("&" + variable->getNameAsString(), space),
                    variable->getNameAsString(), isParameter ? twin::unknownObject : objectOf(variable));
    if (m_request.inspects && m_initialization.isMarked(variable))
        return fmt::format("_cs_marked({}, {}, {})", extent, marksOf(variable),
                           grainOf(m_context, variable->getType()));
    const bool isMarked = space == twin::Space::Local && m_initialization.seesWritesTo(variable, space);
    return fmt::format("_cs_bounds({}, {}{})", extent, traitsOf(space), isMarked ? "|_CS_MARKED" : "");
}

Rewriter::Code Rewriter::boundsOf(const Provenance& step) {
    switch (step.kind) {
    case Provenance::Kind::Object: return boundsOfObject(step.variable);
    case Provenance::Kind::Variable: return companionOf(step.variable);
    case Provenance::Kind::Null: return "_cs_null()";
    case Provenance::Kind::Unnamed: return "_cs_unknown(_CS_PRIVATE)";
    default: m_wanted[step.expression] = step; return companionOf(step.expression);
    }
}

Rewriter::Code Rewriter::remember(const Expr* pointer, const Code& type, const Code& target) {
    const Code bounds = boundsOf(m_origins.stepOfPointer(pointer)), name = newName();
    return fmt::format("({{ {0} {1} = {2}; {3} = {4}; {1}; }})", type, name, checked(pointer), target,
                       bounds);
}

/// The expression, made to leave its bounds in its companion.
Rewriter::Code Rewriter::settleBounds(const Expr* expression, const Provenance& step,
                                      const std::optional<Code>& rewritten) {
    const Code companion = companionOf(expression), name = newName();
    if (step.kind == Provenance::Kind::Choice) {
        const auto* choice = cast<clang::ConditionalOperator>(expression);
        const Code condition = checked(choice->getCond());
        const auto way = [&](const Expr* arm) {
            return countedOperand(arm, remember(arm, typeOf(choice), companion));
        };
        const Code first = way(choice->getTrueExpr());
        return fmt::format("({{ {} ? {} : {}; }})", condition, first, way(choice->getFalseExpr()));
    }
    if (step.kind == Provenance::Kind::Member) {
        const Code whole = boundsOf(m_origins.stepOfPlace(expression));
        return fmt::format(
            "(*({{ __typeof__(&{0}) {1} = &{2}; {3} = _cs_member({4}, {5}, sizeof(*{1}), {6}); {1}; }}))",
            m_text.original(expression), name, partsChecked(expression), companion, whole,
            addressOf(name, spaceOf(expression->getType())),
            objectOf(cast<clang::MemberExpr>(expression)->getMemberDecl()));
    }
    const twin::Space space = spaceOf(expression->getType()->getPointeeType());
    const int spaces = space == twin::Space::Local ? 2 : space == twin::Space::Generic ? 3 : 1;
    Code bounds = "_cs->returned";
    if (step.kind == Provenance::Kind::Loaded)
        bounds = space == twin::Space::Private || !m_findsObjects
                     ? "_cs_unknown(_CS_PRIVATE)"
                     : fmt::format("_cs_find(_cs, {}, {})", addressOf(name, space), spaces);
    return fmt::format("({{ {0} {1} = {2}; {3} = {4}; {1}; }})", typeOf(expression), name,
                       rewritten ? *rewritten : partsChecked(expression), companion, bounds);
}

Rewriter::Code Rewriter::rewriteCall(const CallExpr* call) {
    const FunctionDecl* callee = calleeOf(call);
    if (call->getNumArgs() != callee->getNumParams())
        throw Unsupported(
            fmt::format("it calls '{}' with the wrong number of arguments", callee->getNameAsString()));
    Code arguments, companions;
    for (const Expr* argument : call->arguments()) {
        if (argument->getType()->isPointerType())
            companions += ", " + boundsOf(m_origins.stepOfPointer(argument));
        arguments += checked(argument) + ", ";
    }
    if (m_blocks)
        companions += fmt::format(", _cs_nest({}, {})", roundOf(m_blocks->loopAround(call)), ++m_names << 16);
    return fmt::format("{}({}_cs, _cs_deep{})", twinName(callee), arguments, companions);
}

} // namespace clscope::instrument
