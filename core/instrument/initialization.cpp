#include "core/instrument/initialization.h"

#include "core/instrument/types.h"

namespace clscope::instrument {
namespace {

using twin::Space;

constexpr std::uint64_t largestMarked = 16 << 10;

/// Whether a statement assigns to the variable whenever it runs.
bool alwaysAssigns(const Stmt* statement, const VarDecl* variable) {
    if (!statement)
        return false;
    if (const auto* loop = dyn_cast<clang::ForStmt>(statement))
        return alwaysAssigns(loop->getInit(), variable);
    if (const auto* choice = dyn_cast<clang::IfStmt>(statement))
        return alwaysAssigns(choice->getThen(), variable) && alwaysAssigns(choice->getElse(), variable);
    const auto* binary = dyn_cast<clang::BinaryOperator>(statement);
    if (binary && binary->getOpcode() == clang::BO_Assign && wholeVariableOf(binary->getLHS()) == variable)
        return true;
    return ((binary && !binary->isLogicalOp()) || isa<clang::CompoundStmt, clang::ParenExpr>(statement)) &&
           std::ranges::any_of(partsOf(statement),
                               [&](const Stmt* part) { return alwaysAssigns(part, variable); });
}

} // namespace

const VarDecl* wholeVariableOf(const Expr* place) {
    while (const Expr* vector = vectorOf(place)) {
        if (vector->getType()->isPointerType())
            return nullptr;
        place = vector;
    }
    return variableOf(place);
}

Initialization::Initialization(const Survey& survey, const Origins& origins, Intervals& intervals)
    : m_survey(survey), m_origins(origins), m_intervals(intervals) {
    for (const Stmt* node : survey.nodes)
        findHiddenWrites(node);
    for (const Stmt* node : survey.nodes)
        if (const auto* declarations = dyn_cast<clang::DeclStmt>(node);
            declarations && isa<clang::CompoundStmt>(survey.parentOf(node)))
            for (const clang::Decl* declaration : declarations->decls())
                if (const auto* variable = dyn_cast<VarDecl>(declaration))
                    classify(variable);
}

void Initialization::hide(const Origins::Set& objects, Space space) {
    m_hidden.insert(objects.begin(), objects.end());
    if (objects.contains(nullptr) && space == Space::Generic)
        m_hiddenSpaces.insert({Space::Private, Space::Local, Space::Global});
    else if (objects.contains(nullptr))
        m_hiddenSpaces.insert(space);
}

void Initialization::findHiddenWrites(const Stmt* node) {
    if (const auto* assembly = dyn_cast<clang::GCCAsmStmt>(node)) {
        // Assembly that can reach memory is given a pointer, or says that it changes memory.
        bool reachesMemory = std::ranges::any_of(assembly->inputs(), [](const Expr* input) {
            return input->IgnoreParenCasts()->getType()->isPointerType() ||
                   input->IgnoreParenCasts()->getType()->isArrayType();
        });
        reachesMemory |= std::ranges::any_of(assembly->outputs(),
                                             [](const Expr* output) { return !wholeVariableOf(output); });
        for (unsigned i = 0; i < assembly->getNumClobbers(); ++i)
            reachesMemory |= assembly->getClobber(i) == "memory";
        if (reachesMemory)
            hide({nullptr}, Space::Generic);
    }
    const Builtin builtin = builtinOf(node);
    if (builtin == Builtin::Other || builtin == Builtin::SubGroup || builtin == Builtin::Collective)
        for (const Expr* argument : cast<CallExpr>(node)->arguments())
            if (const QualType target = argument->getType()->getPointeeType();
                !target.isNull() && !target.isConstQualified())
                hide(m_origins.ofPointer(argument), spaceOf(target));
    for (const Access& access : accessesOf(node)) {
        const Space space =
            spaceOf(access.place ? access.place->getType() : access.pointer->getType()->getPointeeType());
        if (access.writes && builtin == Builtin::Copy && space == Space::Local)
            hide(m_origins.of(access), space);
        // Global and local objects are found by a pointer's value, but private ones are not.
        if (access.writes && (space == Space::Private || space == Space::Generic) &&
            m_origins.of(access).contains(nullptr))
            m_hiddenSpaces.insert(Space::Private);
    }
}

void Initialization::classify(const VarDecl* variable) {
    const QualType type = variable->getType();
    const Usage& usage = m_survey.usageOf(variable);
    if (variable->getInit() || !variable->hasLocalStorage() || spaceOf(type) != Space::Private ||
        usage.inAssembly || usage.mentions.empty() || !isPlainData(m_survey.context.getBaseElementType(type)))
        return;
    if (type->isArrayType() || type->isRecordType() || usage.addressTaken) {
        if (seesWritesTo(variable, Space::Private) && bytesOf(m_survey.context, type) <= largestMarked &&
            !isFilledFirst(variable))
            m_marked.insert(variable);
        return;
    }
    for (const Access& access : m_survey.accesses)
        if (access.reads && access.place && wholeVariableOf(access.place) == variable &&
            !isSurelySet(variable, access.operation))
            m_flagged.insert(variable);
}

bool Initialization::isSurelySet(const VarDecl* variable, const Stmt* read) const {
    for (const Stmt *inner = read, *outer; (outer = m_survey.parentOf(inner)); inner = outer) {
        if (const auto* loop = dyn_cast<clang::ForStmt>(outer);
            loop && inner != loop->getInit() && alwaysAssigns(loop, variable))
            return true;
        if (const auto* block = dyn_cast<clang::CompoundStmt>(outer))
            for (const auto* earlier = block->body_begin(); *earlier != inner; ++earlier)
                if (alwaysAssigns(*earlier, variable))
                    return true;
    }
    return false;
}

/// Whether its first use is a store that, with the loops around it, covers all of it. Marks would only slow
/// such a variable down.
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
