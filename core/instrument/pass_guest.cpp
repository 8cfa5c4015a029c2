#include "core/instrument/pass.h"

namespace clscope::instrument {
namespace {

constexpr const char* runsInPlace = "((_CS_MODE(_cs) & _CS_BESIDE) == 0)";

class GuestPass : public Pass {
public:
    using Pass::Pass;

    bool wants(const Access& access) override {
        return access.writes && draft.origins.of(access).contains(nullptr);
    }

    bool wants(Hook hook, const Stmt* node) override {
        if (hook == Hook::Condition)
            return draft.request.target == twin::Target::Cpu &&
                   draft.divergentConditions.contains(cast<Expr>(node));
        if (hook == Hook::Exit)
            return draft.request.target == twin::Target::Cpu && node != draft.survey.kernel.getBody() &&
                   !llvm::isa_and_nonnull<clang::StmtExpr>(draft.survey.parentOf(node)) &&
                   std::ranges::any_of(draft.survey.within(node, true), isMeeting);
        const bool maySplitWarps =
            draft.request.target == twin::Target::Nvidia && draft.twin.behaviour.mayDiverge;
        return hook == Hook::Builtin &&
               (builtinOf(node) == Builtin::Print || (builtinOf(node) == Builtin::Barrier && maySplitWarps));
    }

    void onMemory(MemoryEvent& event) override {
        const Code isLeftOut = draft.newName();
        event.before += fmt::format("bool {0} = !{1} & (({2}.traits & _CS_STRAY) != 0); "
                                    "_cs->flags |= {0} ? _CS_STRAY_WRITE : 0; ",
                                    isLeftOut, runsInPlace, event.bounds);
        event.allowed = fmt::format("({} & !{})", event.allowed, isLeftOut);
    }

    /// PoCL takes it for unreachable that a work-item goes another way than its group's first. If its
    /// compiler can see that one does, it makes code that crashes. So the condition depends on a zero from
    /// memory.
    Code onCondition(const Expr* /*condition*/, const Code& value) override {
        return value + " ^= *(_cs_Halves)_cs->state; ";
    }

    /// PoCL gives each branch that leaves a block with a barrier its own copy of the kernel's end, and
    /// crashes if work-items then take different ones. A load that can't be removed makes the branches meet
    /// first.
    Code onExit(const Stmt* /*block*/) override { return " (void)*(_cs_Halves)_cs->state; "; }

    void onBuiltin(BuiltinEvent& event) override {
        if (builtinOf(event.call) == Builtin::Print)
            event.onlyIf = runsInPlace;
        else // NVIDIA's usual barrier can hang when a warp is split around it. This one counts single
             // threads.
            event.instead = R"(__asm__ __volatile__("barrier.sync 0;" ::: "memory"))";
    }
};

} // namespace

std::unique_ptr<Pass> guestPass(Draft& draft) {
    return std::make_unique<GuestPass>(draft);
}

} // namespace clscope::instrument
