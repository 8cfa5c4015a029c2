#include "core/instrument/initialization.h"

#include "core/instrument/types.h"
#include "core/instrument/work.h"

namespace clscope::instrument {
namespace {

using twin::Space;

constexpr std::uint64_t largestLogged = 16 << 10;

bool isSwizzleOrWhole(const Expr* place) {
    const Expr* vector = vectorOf(place);
    return !vector || (isa<clang::ExtVectorElementExpr>(place->IgnoreParens()) && isSwizzleOrWhole(vector));
}

} // namespace

std::optional<std::uint32_t> componentMaskOf(const Expr* place) {
    if (!isSwizzleOrWhole(place))
        return {};
    const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(place->IgnoreParens());
    std::uint32_t mask = swizzle ? 0 : (1U << widthOf(place->getType())) - 1;
    for (const unsigned component : swizzle ? componentsOf(swizzle) : std::vector<unsigned>())
        mask |= 1U << component;
    return mask;
}

bool goesWholeToGlobalMemory(const Survey& survey, const Expr* value) {
    const Stmt* user = survey.userOf(value);
    const Builtin builtin = builtinOf(user);
    if (builtin == Builtin::Store)
        return spaceOf(cast<CallExpr>(user)->getArg(2)->getType()->getPointeeType()) == Space::Global;
    if (builtin != Builtin::None) // A function of numbers, and not one that picks among components.
        return workOf(survey.context, user).flops > 0 && calledName(cast<CallExpr>(user)) != "cross" &&
               goesWholeToGlobalMemory(survey, cast<Expr>(user));
    const auto* binary = dyn_cast<clang::BinaryOperator>(user);
    if (binary && binary->isAssignmentOp())
        return spaceOf(binary->getLHS()->getType()) == Space::Global;
    const bool keepsComponents = isa<clang::ImplicitCastExpr>(user) ||
                                 (binary && (binary->isAdditiveOp() || binary->isMultiplicativeOp()));
    return keepsComponents && goesWholeToGlobalMemory(survey, cast<Expr>(user));
}

Initialization::Initialization(const Survey& survey, const Origins& origins, const Flow& flow,
                               Intervals& intervals)
    : m_survey(survey), m_flow(flow), m_intervals(intervals), m_unseen(survey, origins) {
    for (const Stmt* node : survey.nodes)
        if (const auto* declarations = dyn_cast<clang::DeclStmt>(node))
            for (const clang::Decl* declaration : declarations->decls())
                if (const auto* variable = dyn_cast<VarDecl>(declaration))
                    classify(variable);
}

bool Initialization::mayCopyUnsetParts() const {
    const auto hasParts = [this](const VarDecl* variable) {
        const QualType element = m_survey.context.getBaseElementType(variable->getType());
        return element->isVectorType() || element->isRecordType();
    };
    return std::ranges::any_of(m_flagged, hasParts) || std::ranges::any_of(m_logged, hasParts);
}

void Initialization::classify(const VarDecl* variable) {
    const QualType type = variable->getType();
    const Usage& usage = m_survey.usageOf(variable);
    if (variable->getInit() || !isPrivate(variable) || usage.inAssembly || usage.mentions.empty() ||
        !isPlainData(m_survey.context.getBaseElementType(type)))
        return;
    if (type->isArrayType() || type->isRecordType() || usage.addressTaken) {
        if (isa<clang::CompoundStmt>(m_survey.parentOf(usage.declaration)) &&
            !m_unseen.mayReach(variable, Space::Private) &&
            bytesOf(m_survey.context, type) <= largestLogged && !isFilledFirst(variable))
            m_logged.insert(variable);
        return;
    }
    const auto assignsWhole = [variable](const Stmt* node) {
        const auto* store = dyn_cast<clang::BinaryOperator>(node);
        return store && store->getOpcode() == clang::BO_Assign && variableOf(store->getLHS()) == variable;
    };
    for (const Stmt* node : m_flow.afterDeclaration(variable, assignsWhole)) {
        for (const Access& access : accessesOf(node)) {
            if (access.reads && access.place && wholeVariableOf(access.place) == variable) {
                m_flagged.insert(variable);
                m_doubtfulReads.insert(node);
            }
        }
    }
}

/// Whether its first use is a store that, with the loops around it, covers all of it. Logging such a
/// variable would find nothing.
bool Initialization::isFilledFirst(const VarDecl* variable) const {
    const Usage& usage = m_survey.usageOf(variable);
    const Stmt* place = usage.mentions.front();
    const Stmt* user = m_survey.userOf(place);
    std::uint64_t elements = 1;
    while (isa<clang::ImplicitCastExpr>(user)) {
        const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(m_survey.userOf(user));
        const auto* array = m_survey.context.getAsConstantArrayType(cast<Expr>(place)->getType());
        const auto index = subscript && array ? m_intervals.of(subscript->getIdx()) : std::nullopt;
        if (!index || index->low != 0 || array->getSize() != index->high + 1)
            return false;
        elements *= index->high + 1;
        place = subscript;
        user = m_survey.userOf(place);
    }
    const auto* store = dyn_cast<clang::BinaryOperator>(user);
    if (!store || store->getOpcode() != clang::BO_Assign || store->getLHS()->IgnoreParens() != place ||
        (usage.mentions.size() > 1 && m_survey.contains(store, usage.mentions[1])))
        return false;
    // Conditions and jumps in the loops could leave some out.
    std::uint64_t rounds = 1;
    for (const Stmt* outer = store; rounds < elements || elements == 1; outer = m_survey.parentOf(outer)) {
        if (m_survey.contains(outer, usage.declaration))
            return elements == 1;
        const auto* loop = dyn_cast<clang::ForStmt>(outer);
        const auto* test = loop ? dyn_cast_or_null<clang::BinaryOperator>(loop->getCond()) : nullptr;
        const VarDecl* counter = test ? variableOf(test->getLHS()) : nullptr;
        const auto limit = counter ? m_intervals.of(test->getRHS()) : std::nullopt;
        const auto values =
            limit && limit->low == limit->high ? m_intervals.ofCounter(loop, counter) : std::nullopt;
        if (values && isa<clang::UnaryOperator>(loop->getInc()))
            rounds *= values->high - values->low + 1;
        else if (conditionOf(outer))
            return false;
    }
    return true;
}

} // namespace clscope::instrument
