#include "core/instrument/taint.h"

namespace clscope::instrument {

namespace {

bool namesParameter(const Access& access) {
    return access.place && llvm::isa_and_nonnull<clang::ParmVarDecl>(wholeVariableOf(access.place));
}

} // namespace

Taint::Taint(const Survey& survey, const Origins& origins, const Flow& flow, Seed seed)
    : m_survey(survey), m_origins(origins), m_flow(flow), m_seed(std::move(seed)) {
    for (std::size_t before = -1; before != m_tainted.size() + m_holders.size();) {
        before = m_tainted.size() + m_holders.size();
        for (const Stmt* node : survey.nodes)
            spreadFrom(node);
    }
}

bool Taint::of(const Stmt* value) const {
    if (const auto* expression = dyn_cast<Expr>(value); expression && m_seed(expression))
        return true;
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(value))
        return m_tainted.contains(name->getDecl()) ||
               (variableOf(name) && m_survey.usageOf(variableOf(name)).inAssembly);
    if (const FunctionDecl* callee = calleeOf(value))
        return m_tainted.contains(callee);
    for (const Access& access : accessesOf(value))
        for (const VarDecl* origin : m_origins.of(access))
            if (access.reads &&
                (m_tainted.contains(origin) || (m_holders.contains(origin) && !namesParameter(access))))
                return true;
    return std::ranges::any_of(partsOf(value), [this](const Stmt* part) { return of(part); });
}

bool Taint::isControlled(const Stmt* node) {
    return std::ranges::any_of(m_flow.decidersOf(node), [this](const Expr* condition) {
        return m_conditions.contains(condition) || (of(condition) && m_conditions.insert(condition).second);
    });
}

void Taint::spreadFrom(const Stmt* node) {
    for (const Access& access : accessesOf(node)) {
        if (!access.writes || !(of(node) || isControlled(node)))
            continue;
        for (const VarDecl* origin : m_origins.of(access)) {
            m_holders.insert(origin);
            if (!origin || !origin->getType()->isPointerType() || m_survey.usageOf(origin).addressTaken)
                m_tainted.insert(origin);
        }
        if (access.place && variableOf(access.place))
            m_tainted.insert(variableOf(access.place));
    }
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(node))
        for (const clang::Decl* declaration : declarations->decls())
            if (const auto* variable = dyn_cast<VarDecl>(declaration);
                variable && variable->hasLocalStorage() && variable->getInit() && of(variable->getInit()))
                m_tainted.insert(variable);
    if (isa<clang::ReturnStmt>(node) && (of(node) || isControlled(node)))
        m_tainted.insert(m_survey.functionOf(node));
    if (const FunctionDecl* callee = calleeOf(node)) {
        const auto* call = cast<CallExpr>(node);
        for (unsigned i = 0; i < std::min(call->getNumArgs(), callee->getNumParams()); ++i)
            if (of(call->getArg(i)))
                m_tainted.insert(callee->getParamDecl(i));
    }
}

} // namespace clscope::instrument
