#include "core/instrument/survey.h"

#include "core/instrument/types.h"

namespace clscope::instrument {
namespace {

std::vector<Access> builtinAccesses(const CallExpr* call, Builtin builtin) {
    std::vector<Access> accesses;
    for (const Expr* argument : call->arguments()) {
        if (!argument->getType()->isPointerType())
            continue;
        Access access{.operation = call, .pointer = argument};
        const bool isFirst = accesses.empty();
        if (builtin == Builtin::Atomic) {
            const std::string name = calledName(call);
            const auto has = [&name](const char* part) { return name.find(part) != std::string::npos; };
            access.reads =
                !has("_store") && !has("_init") && !has("_clear") && !has("_xchg") && !has("atomic_exchange");
            access.writes = !has("_load");
        } else {
            access.writes = builtin == Builtin::Copy
                                ? isFirst
                                : builtin != Builtin::Load && builtin != Builtin::BlockRead;
            access.reads = !access.writes;
        }
        accesses.push_back(access);
    }
    return accesses;
}

} // namespace

std::vector<const Stmt*> partsOf(const Stmt* node) {
    std::vector<const Stmt*> parts;
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(node)) {
        for (const clang::Decl* declaration : declarations->decls())
            if (const auto* variable = dyn_cast<VarDecl>(declaration); variable && isPrivate(variable))
                parts.push_back(variable->getInit());
    } else if (!isa<clang::UnaryExprOrTypeTraitExpr, clang::ConstantExpr, clang::AsmStmt>(node)) {
        parts.assign(node->child_begin(), node->child_end());
    }
    // One initializer can stand for several elements.
    std::set<const Stmt*> seen{nullptr};
    std::erase_if(parts, [&seen](const Stmt* part) { return !seen.insert(part).second; });
    return parts;
}

const Expr* conditionOf(const Stmt* node) {
    switch (node->getStmtClass()) {
    case Stmt::IfStmtClass: return cast<clang::IfStmt>(node)->getCond();
    case Stmt::ForStmtClass: return cast<clang::ForStmt>(node)->getCond();
    case Stmt::WhileStmtClass: return cast<clang::WhileStmt>(node)->getCond();
    case Stmt::DoStmtClass: return cast<clang::DoStmt>(node)->getCond();
    case Stmt::SwitchStmtClass: return cast<clang::SwitchStmt>(node)->getCond();
    default: break;
    }
    // With vectors, both sides always run.
    const Expr* condition = nullptr;
    if (const auto* choice = dyn_cast<clang::ConditionalOperator>(node))
        condition = choice->getCond();
    if (const auto* logic = dyn_cast<clang::BinaryOperator>(node); logic && logic->isLogicalOp())
        condition = logic->getLHS();
    return condition && !condition->getType()->isVectorType() ? condition : nullptr;
}

bool isLoop(const Stmt* node) {
    return isa<clang::ForStmt, clang::WhileStmt, clang::DoStmt>(node);
}

bool isPrivate(const VarDecl* variable) {
    return variable->hasLocalStorage() && spaceOf(variable->getType()) == twin::Space::Private;
}

const VarDecl* wholeVariableOf(const Expr* place) {
    while (const Expr* vector = vectorOf(place)) {
        if (vector->getType()->isPointerType())
            return nullptr;
        place = vector;
    }
    return variableOf(place);
}

std::vector<unsigned> componentsOf(const clang::ExtVectorElementExpr* swizzle) {
    llvm::SmallVector<std::uint32_t> own;
    swizzle->getEncodedElementAccess(own);
    std::vector<unsigned> components(own.begin(), own.end());
    if (const auto* inner = dyn_cast<clang::ExtVectorElementExpr>(swizzle->getBase()->IgnoreParens())) {
        const std::vector<unsigned> picked = componentsOf(inner);
        for (unsigned& component : components)
            component = picked[std::min<std::size_t>(component, picked.size() - 1)];
    }
    return components;
}

const VarDecl* variableOf(const Expr* expression) {
    const auto* name = dyn_cast<clang::DeclRefExpr>(expression->IgnoreParenImpCasts());
    return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

const Expr* vectorOf(const Expr* place) {
    place = place->IgnoreParens();
    if (const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(place))
        return swizzle->getBase();
    const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(place);
    return subscript && subscript->getLHS()->getType()->isVectorType() ? subscript->getLHS() : nullptr;
}

std::vector<Access> accessesOf(const Stmt* node) {
    const auto* operation = dyn_cast<Expr>(node);
    if (const auto* load = dyn_cast<clang::ImplicitCastExpr>(node);
        load && load->getCastKind() == clang::CK_LValueToRValue)
        return {{operation, load->getSubExpr(), nullptr, true, false}};
    // Clang leaves the load out of as_float(a[i]).
    if (const auto* bits = dyn_cast<clang::AsTypeExpr>(node); bits && bits->getSrcExpr()->isGLValue())
        return {{operation, bits->getSrcExpr(), nullptr, true, false}};
    if (const auto* store = dyn_cast<clang::BinaryOperator>(node); store && store->isAssignmentOp())
        return {{operation, store->getLHS(), nullptr, store->isCompoundAssignmentOp(), true}};
    if (const auto* step = dyn_cast<clang::UnaryOperator>(node); step && step->isIncrementDecrementOp())
        return {{operation, step->getSubExpr(), nullptr, true, true}};
    switch (const Builtin builtin = builtinOf(node)) {
    case Builtin::Load:
    case Builtin::Store:
    case Builtin::BlockRead:
    case Builtin::BlockWrite:
    case Builtin::Atomic:
    case Builtin::SecondResult:
    case Builtin::Copy: return builtinAccesses(cast<CallExpr>(node), builtin);
    default: return {};
    }
}

Survey::Survey(const FunctionDecl& kernel, const Text& text)
    : kernel(kernel), context(kernel.getASTContext()), text(text) {
    m_callers[&kernel];
    functions.push_back(&kernel);
    for (std::size_t done = 0; done < functions.size(); ++done) // NOLINT(modernize-loop-convert): it grows.
        visit(functions[done]->getBody(), nullptr, functions[done]);
    std::map<const FunctionDecl*, bool> isOpen;
    refuseRecursion(&kernel, isOpen);
    for (const Stmt* node : nodes) {
        if (const auto* mention = dyn_cast<clang::DeclRefExpr>(node))
            noteMention(mention);
        for (const Access& access : accessesOf(node))
            accesses.push_back(access);
    }
}

void Survey::visit(const Stmt* node, const Stmt* parent, const FunctionDecl* function) {
    if (isa<clang::BlockExpr>(node))
        throw Unsupported("it uses blocks");
    if (!m_places.emplace(node, Position{parent, function, nodes.size(), 0}).second)
        return;
    nodes.push_back(node);
    if (const FunctionDecl* callee = calleeOf(node)) {
        if (!m_callers.contains(callee))
            functions.push_back(callee);
        m_callers[callee].push_back(cast<CallExpr>(node));
    }
    if (isa<clang::LabelStmt>(node))
        m_labelled.insert(function);
    if (isa<clang::AsmStmt>(node))
        noteAssembly(node);
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(node)) {
        for (const clang::Decl* declaration : declarations->decls()) {
            const auto* variable = dyn_cast<VarDecl>(declaration);
            if (variable && function != &kernel && !variable->isStaticLocal() &&
                spaceOf(variable->getType()) == twin::Space::Local)
                throw Unsupported("it calls a kernel that declares local memory");
            m_usages[variable].declaration = declarations;
        }
    }
    for (const Stmt* part : partsOf(node))
        visit(part, node, function);
    m_places.at(node).end = nodes.size();
}

void Survey::noteAssembly(const Stmt* node) {
    if (const auto* mention = dyn_cast<clang::DeclRefExpr>(node))
        m_usages[variableOf(mention)].inAssembly = true;
    if (calleeOf(node))
        throw Unsupported("its inline assembly calls a function");
    for (const Stmt* child : node->children())
        if (child)
            noteAssembly(child);
}

void Survey::noteMention(const clang::DeclRefExpr* mention) {
    const VarDecl* variable = variableOf(mention);
    if (!variable)
        return;
    Usage& usage = m_usages[variable];
    usage.mentions.push_back(mention);

    const Expr* place = mention;
    const Stmt* user = userOf(place);
    while (isa<clang::MemberExpr, clang::ExtVectorElementExpr, clang::ArraySubscriptExpr>(user)) {
        place = cast<Expr>(user);
        user = userOf(place);
    }
    const auto* unary = dyn_cast<clang::UnaryOperator>(user);
    usage.addressTaken |= unary && unary->getOpcode() == clang::UO_AddrOf;
    for (const Access& access : accessesOf(user))
        if (access.writes && access.place && access.place->IgnoreParens() == place)
            usage.changes.push_back(access.operation);
}

const Stmt* Survey::userOf(const Stmt* node) const {
    const Stmt* parent = parentOf(node);
    return parent && isa<clang::ParenExpr>(parent) ? userOf(parent) : parent;
}

bool Survey::isStatement(const Expr* expression) const {
    const Stmt* user = userOf(expression);
    const Expr* condition = conditionOf(user);
    const Stmt* outer = parentOf(user);
    return !isa<Expr, clang::DeclStmt, clang::ReturnStmt>(user) &&
           !(condition && condition->IgnoreParens() == expression) && !(outer && isa<clang::StmtExpr>(outer));
}

bool Survey::standsAlone(const Stmt* node) const {
    const Stmt* parent = parentOf(node);
    if (const auto* label = dyn_cast_or_null<clang::SwitchCase>(parent))
        return label->getSubStmt() == node;
    return loopOfBody(*this, node) ||
           (llvm::isa_and_nonnull<clang::CompoundStmt, clang::IfStmt, clang::SwitchStmt, clang::LabelStmt,
                                  clang::AttributedStmt>(parent) &&
            node != conditionOf(parent));
}

const Stmt* loopOfBody(const Survey& survey, const Stmt* node) {
    const Stmt* loop = survey.parentOf(node);
    const Stmt* body = nullptr;
    if (const auto* counted = dyn_cast_or_null<clang::ForStmt>(loop))
        body = counted->getBody();
    else if (const auto* tested = dyn_cast_or_null<clang::WhileStmt>(loop))
        body = tested->getBody();
    else if (const auto* repeated = dyn_cast_or_null<clang::DoStmt>(loop))
        body = repeated->getBody();
    return body == node ? loop : nullptr;
}

bool Survey::mayBeThrownAway(const Stmt* value) const {
    const Stmt* user = parentOf(value);
    if (!isa<Expr>(user))
        return false;
    const auto* choice = dyn_cast<clang::ConditionalOperator>(user);
    const auto* call = builtinOf(user) == Builtin::Other ? cast<CallExpr>(user) : nullptr;
    return (choice && choice->getCond() != value && choice->getCond()->getType()->isVectorType()) ||
           (call && calledName(call) == "select" && call->getArg(2) != value) || mayBeThrownAway(user);
}

const VarDecl* Survey::keeperOf(const Expr* value) const {
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(userOf(value)))
        for (const clang::Decl* declaration : declarations->decls())
            if (const auto* variable = dyn_cast<VarDecl>(declaration);
                variable && variable->getInit() && variable->getInit()->IgnoreParens() == value)
                return usageOf(variable).changes.empty() ? variable : nullptr;
    return nullptr;
}

bool Survey::isSwitchedOn(const Stmt* value) const {
    const Stmt* user = userOf(value);
    return isa<clang::ImplicitCastExpr>(user) ? isSwitchedOn(user) : isa<clang::SwitchStmt>(user);
}

const Usage& Survey::usageOf(const VarDecl* variable) const {
    static const Usage unused;
    const auto found = m_usages.find(variable);
    return found == m_usages.end() ? unused : found->second;
}

bool Survey::contains(const Stmt* outer, const Stmt* inner) const {
    const std::size_t index = m_places.at(inner).first;
    return m_places.at(outer).first <= index && index < m_places.at(outer).end;
}

void Survey::refuseRecursion(const FunctionDecl* function,
                             std::map<const FunctionDecl*, bool>& isOpen) const {
    const auto [entry, isNew] = isOpen.try_emplace(function, true);
    if (!isNew && entry->second)
        throw Unsupported("it is recursive");
    for (const Stmt* node : isNew ? within(function->getBody(), false) : std::vector<const Stmt*>())
        if (const FunctionDecl* callee = calleeOf(node))
            refuseRecursion(callee, isOpen);
    entry->second = false;
}

std::vector<const Stmt*> Survey::within(const Stmt* node, bool followCalls) const {
    std::vector<const Stmt*> found;
    std::set<const FunctionDecl*> entered;
    const std::function<void(const Stmt*)> add = [&](const Stmt* top) {
        for (std::size_t i = m_places.at(top).first; i < m_places.at(top).end; ++i) {
            found.push_back(nodes[i]);
            if (const FunctionDecl* callee = calleeOf(nodes[i]);
                followCalls && callee && entered.insert(callee).second)
                add(callee->getBody());
        }
    };
    add(node);
    return found;
}

} // namespace clscope::instrument
