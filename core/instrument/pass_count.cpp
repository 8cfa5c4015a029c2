#include "core/instrument/blocks.h"
#include "core/instrument/constants.h"
#include "core/instrument/embedded.h"
#include "core/instrument/pass.h"
#include "core/twin/profile.h"

#include <bit>

// The counting twin runs beside the launch and not in its place, or a kernel that is launched once would have
// counts and no time. It keeps its bounds checks, and leaves out any write to memory that was not copied for
// it.
//
// Warps are put together on the host. Sampled work-items log each address with a hash of the rounds of the
// loops around it. Equal hashes are what a GPU runs in step, even after a branch has made work-items skip
// rounds. This needs no sub-group functions, and gives the same figures on a CPU.

namespace clscope::instrument {
namespace {

class CountPass : public Pass {
public:
    explicit CountPass(Draft& shared) : Pass(shared), m_blocks(draft.survey, draft.origins) {
        draft.twin.counters = m_blocks.tables();
    }

    bool wants(const Access& access) override {
        const twin::Counters::Probe* probe = m_blocks.probeOf(keyOf(access));
        return probe && probe->slotCount > 0;
    }

    bool wants(Hook hook, const Stmt* node) override {
        const Stmt* parent = draft.survey.parentOf(node);
        switch (hook) {
        case Hook::Builtin: return builtinOf(node) == Builtin::Copy;
        case Hook::Condition:
            return isa<clang::IfStmt, clang::SwitchStmt>(parent) && node == conditionOf(parent);
        case Hook::Entry: return m_blocks.startedBy(node) && !(parent && isa<CallExpr>(parent));
        default: return false;
        }
    }

    void onMemory(MemoryEvent& event) override {
        const bool isSwizzle = event.access.place && vectorOf(event.access.place);
        const unsigned firstLane = isSwizzle ? std::countr_zero(draft.sites.probe(event.site).lanes) : 0;
        event.before +=
            note(keyOf(event.access), fmt::format("_cs_offset({}, {} + {})", event.bounds, event.address,
                                                  draft.sites.site(event.site).bytes * firstLane / 16));
    }

    /// The group makes an asynchronous copy together. Its counter is of elements.
    void onBuiltin(BuiltinEvent& event) override {
        event.before += fmt::format("_cs->counts[{}] += _cs_inGroup() == 0 ? {} : 0; ",
                                    m_blocks.probeOf(event.call->getArg(0))->block, event.arguments[2]);
    }

    Code onCondition(const Expr* condition, const Code& value) override {
        const Stmt* branch = draft.survey.parentOf(condition);
        const auto* choice = dyn_cast<clang::SwitchStmt>(branch);
        return note(branch, choice ? armTaken(choice, value) : value);
    }

    /// A new round of a function or a loop begins the loops that lie directly in it anew.
    Code onEntry(const Stmt* node) override {
        Code code = fmt::format("_cs->counts[{}]++; ", *m_blocks.startedBy(node));
        const Stmt* loop = draft.survey.parentOf(node);
        if (loop && !(isLoop(loop) && node == bodyOf(loop)))
            return code;
        if (loop) {
            draft.locals += fmt::format("uint {} = 0;\n", roundOf(loop));
            code += roundOf(loop) + "++; ";
        }
        for (const Stmt* inner : draft.survey.within(node, false))
            if (isLoop(inner) && m_blocks.loopAround(inner) == loop)
                code += fmt::format("{} = _cs_nest({}, {}); ", roundOf(inner), roundOf(loop),
                                    m_blocks.probeOf(inner)->arms.front());
        return code;
    }

    Code helperParameters(const FunctionDecl& /*helper*/) override { return ", const uint _cs_round"; }
    Code helperArguments(const CallExpr* call) override {
        return fmt::format(", _cs_nest({}, {})", roundOf(m_blocks.loopAround(call)), ++m_calls << 16);
    }

    Support support() override {
        // Long counters for many blocks would overflow the stack of a driver that runs on the CPU.
        constexpr std::size_t mostLongCounters = 128;
        const twin::Counters& tables = m_blocks.tables();
        Code loops, counts;
        for (const twin::Counters::Probe& probe : tables.probes)
            if (probe.kind == twin::Counters::Probe::Kind::Loop)
                loops += fmt::format("_cs_note(_cs, {}, true, _cs->counts[{}], _cs->counts[{}]); ",
                                     &probe - tables.probes.data(), probe.block, probe.arms.front());
        for (std::size_t block = 0; block < tables.blocks.size(); ++block)
            counts += fmt::format("_cs->counts[{}], ", block);
        // Without `volatile`, Intel's vectoriser crashes on a goto that leads back.
        const bool onCpu = draft.request.target == twin::Target::Cpu;
        return {.constants = fmt::format("#define _CS_COUNT {}\n",
                                         tables.blocks.size() <= mostLongCounters ? "ulong" : "uint") +
                             define({{"BLOCKS", tables.blocks.size()}, {"WARP", twin::warpItems}}),
                .fields = fmt::format("{}_CS_COUNT counts[_CS_BLOCKS]; ", onCpu ? "volatile " : ""),
                .functions = clscope_pass_count,
                .atStart = "const uint _cs_round = 0; ",
                .atEnd = fmt::format(
                    "{{ {0}_CS_COUNT _cs_counts[] = {{{1}}}; "
                    "_cs_addCounts(_cs_reportOf(_cs) + _cs_group() % {2} * _CS_BLOCKS, _cs_counts); "
                    "_cs_setBits(_cs_reportOf(_cs) + {2} * _CS_BLOCKS, 0, _cs->fault.key | _cs->flags); }} ",
                    loops, counts, twin::Counters::shards)};
    }

private:
    static const Stmt* keyOf(const Access& access) { return access.place ? access.place : access.pointer; }

    /// The variable that tells a loop's rounds apart, or for null the function's calls.
    Code roundOf(const Stmt* loop) const {
        return loop ? fmt::format("_cs_round{}", m_blocks.probeOf(loop)->arms.front()) : "_cs_round";
    }

    Code note(const Stmt* node, const Code& value) const {
        const twin::Counters::Probe* probe = m_blocks.probeOf(node);
        return fmt::format("_cs_note(_cs, {}, _cs->counts[{}] <= {}, {}, {}); ",
                           probe - m_blocks.tables().probes.data(), probe->block, probe->slotCount,
                           roundOf(m_blocks.loopAround(node)), value);
    }

    Code armTaken(const clang::SwitchStmt* choice, const Code& value) const {
        const std::vector<const clang::SwitchCase*> arms = Blocks::armsOf(choice);
        std::size_t otherwise = arms.size();
        Code tests;
        for (const clang::SwitchCase* label = choice->getSwitchCaseList(); label;
             label = label->getNextSwitchCase()) {
            const clang::SwitchCase* last = label;
            while (const auto* next = dyn_cast<clang::SwitchCase>(last->getSubStmt()))
                last = next;
            const std::size_t arm = std::ranges::find(arms, last) - arms.begin();
            if (const auto* numbered = dyn_cast<clang::CaseStmt>(label))
                tests += fmt::format("{} == {} ? {} : ", value,
                                     draft.survey.text.original(numbered->getLHS()), arm);
            else
                otherwise = arm;
        }
        return tests + std::to_string(otherwise);
    }

    Blocks m_blocks;
    unsigned m_calls = 0;
};

} // namespace

std::unique_ptr<Pass> countPass(Draft& draft) {
    return std::make_unique<CountPass>(draft);
}

} // namespace clscope::instrument
