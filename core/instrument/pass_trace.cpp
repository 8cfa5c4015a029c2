#include "core/instrument/pass.h"
#include "core/instrument/types.h"
#include "core/instrument/values.h"

namespace clscope::instrument {
namespace {

/// Logs each assignment, access, condition, call and barrier with its value, for judges::traceOf().
class TracePass : public Pass {
public:
    using Pass::Pass;
    using Role = twin::Probe::Role;
    using Kind = twin::Site::Kind;

    bool wants(const Access& access) override {
        return !access.place || !isNamedScalar(wholeVariableOf(access.place));
    }

    bool wants(Hook hook, const Stmt* node) override {
        const Stmt* parent = draft.survey.parentOf(node);
        switch (hook) {
        case Hook::Variable: {
            const Access access = accessesOf(node).front();
            return access.writes && isNamedScalar(wholeVariableOf(access.place));
        }
        case Hook::Value: return initializedBy(node) != nullptr;
        case Hook::Condition: return node == conditionOf(parent);
        case Hook::Builtin: return builtinOf(node) == Builtin::Barrier;
        case Hook::Entry: return !parent && draft.survey.functionOf(node) != &draft.survey.kernel;
        default: return false;
        }
    }

    void onMemory(MemoryEvent& event) override {
        const QualType type = event.access.operation->getType();
        const Code bits = event.bits.empty() && !type->isVoidType()
                              ? bitsOf(draft.survey.context, event.result, type)
                              : event.bits;
        event.after += log(event.site, Role::Access,
                           fmt::format("_cs_headOf(0, {}, {})", event.bounds, event.address), bits);
    }

    void onVariable(VariableEvent& event) override {
        event.after += logVariable(event.access.operation, event.variable, event.variable->getNameAsString());
    }

    Code onValue(const Expr* initializer, const Code& value) override {
        return logVariable(initializer, initializedBy(initializer), value);
    }

    Code onCondition(const Expr* condition, const Code& value) override {
        return log(draft.sites.of(condition, Kind::Condition), Role::Condition, "0", "(long)" + value);
    }

    void onBuiltin(BuiltinEvent& event) override {
        event.before += log(draft.sites.of(event.call, Kind::Barrier), Role::Barrier, "0", "0");
    }

    Code onEntry(const Stmt* body) override {
        return log(draft.sites.of(body, Kind::Call), Role::Call, "0", "0");
    }

private:
    static bool isNamedScalar(const VarDecl* variable) {
        return variable && isPrivate(variable) &&
               (variable->getType()->isPointerType() || !builtinName(variable->getType()).empty());
    }

    const VarDecl* initializedBy(const Stmt* value) const {
        const auto* declarations = dyn_cast<clang::DeclStmt>(draft.survey.parentOf(value));
        if (!declarations || isa<clang::InitListExpr>(value))
            return nullptr;
        for (const clang::Decl* declaration : declarations->decls())
            if (const auto* variable = dyn_cast<VarDecl>(declaration);
                isNamedScalar(variable) && variable->getInit() == value)
                return variable;
        return nullptr;
    }

    Code logVariable(const Expr* operation, const VarDecl* variable, const Code& value) {
        return log(draft.sites.of(operation, Kind::Write, variable->getType(), variable), Role::Assignment,
                   fmt::format("_CS_TO_OBJECT({})", draft.sites.objectOf(variable)),
                   bitsOf(draft.survey.context, value, variable->getType()));
    }

    Code log(const Sites::Entry& site, Role role, const Code& head, const Code& bits) {
        draft.sites.probe(site).role = role;
        draft.sites.probe(site).traits = bits.empty() ? 0 : twin::Probe::HasValue;
        return fmt::format("_cs_log(_cs, true, {} | {}, {}); ", site.place, head, bits.empty() ? "0" : bits);
    }
};

} // namespace

std::unique_ptr<Pass> tracePass(Draft& draft) {
    return std::make_unique<TracePass>(draft);
}

} // namespace clscope::instrument
