#include "core/instrument/barriers.h"
#include "core/instrument/builtins.h"
#include "core/instrument/constants.h"
#include "core/instrument/embedded.h"
#include "core/instrument/pass.h"
#include "core/twin/orders.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>

namespace clscope::instrument {
namespace {

Code constantsOfOrders() {
    using twin::Orders;
    const std::vector<std::pair<const char*, std::size_t>> offsets{
        {"ZERO", offsetof(Orders, zero)},
        {"ROUNDS", offsetof(Orders, rounds)},
        {"OBJECT", offsetof(Orders, object)},
        {"OFFSET", offsetof(Orders, offset)},
        {"ARRIVALS", offsetof(Orders, arrivals)},
        {"FIRSTS", offsetof(Orders, firsts)},
        {"VALUES", offsetof(Orders, values)},
        {"STUCK_SITES", offsetof(Orders, stuckSites)},
        {"BOX_FIRST", offsetof(Orders, boxFirst)},
        {"BOX_SIZE", offsetof(Orders, boxSize)},
        {"FROM", offsetof(Orders, from)},
        {"UNTIL", offsetof(Orders, until)},
        {"SEEK_FROM", offsetof(Orders, seekFrom)},
        {"SEEK_FIRST_POINT", offsetof(Orders, seekFirstPoint)},
        {"SEEK_POINTS", offsetof(Orders, seekPoints)},
        {"PAST", offsetof(Orders, past)},
        {"SPARE", offsetof(Orders, spare)},
        {"SPARE_WORDS", offsetof(Orders, spareWords)},
        {"COLUMNS", offsetof(Orders, columns)},
        {"COLUMN_WORDS", offsetof(Orders, columnWords)},
        {"ROOM", offsetof(Orders, room)},
        {"LAST", offsetof(Orders, last)},
        {"SHIFTS", offsetof(Orders, shifts)},
        {"LOCAL_SIZE", offsetof(Orders, localSize)},
        {"WRITER_COUNT", offsetof(Orders, writerCount)},
        {"WRITERS", offsetof(Orders, writers)},
    };
    constexpr std::size_t word = sizeof(std::uint64_t);
    Code code;
    for (const auto& [name, offset] : offsets)
        code += define({{std::string("ORDER_") + name, offset / word}});
    return code + fmt::format("#define _CS_ALL_LOCAL_OBJECTS {}UL\n", Orders::allLocalObjects) +
           define({{"SPARE_COLUMNS", Orders::spareColumns},
                   {"MOST_WRITERS", Orders().writers.size()},
                   {"HEAD_WORDS", twin::Point::headWords},
                   {"SUMMARY_WORDS", sizeof(twin::ColumnSummary) / word}}) +
           defineBits({{"BARRIERS", twin::Clock::barriers}, {"WRITER_BARRIERS", Orders::writerBarriers}});
}

class OrdersPass : public Pass {
public:
    using Pass::Pass;

    bool wants(Hook hook, const Stmt* node) override {
        if (hook == Hook::Builtin)
            return needsWholeGroup(builtinOf(node)) && builtinOf(node) != Builtin::Copy;
        return hook == Hook::Statement && draft.request.endsLoops &&
               (isLoop(node) || loopOfBody(draft.survey, node) || jumpsBack(node));
    }

    void onBuiltin(BuiltinEvent& event) override { event.before += "_cs->barriers++; "; }

    Probes onStatement(const Stmt* statement) override {
        Probes around;
        if (const Stmt* loop = loopOfBody(draft.survey, statement))
            around.before = fmt::format("if ({}) break; ", givesUp(loop));
        if (isLoop(statement))
            around.before += roundsOf(statement) + " = 0; ";
        if (jumpsBack(statement))
            around.before += fmt::format("if (!{}) {{ ", givesUp(statement)), around.after = "}";
        return around;
    }

    Support support() override {
        return {.constants = constantsOfOrders(),
                .fields = "__global ulong* log; ulong mostRounds; uint soughtObject; ulong soughtOffset; "
                          "uint step; uint barriers; uint stuckSite; uint stuckStep; ",
                .functions = clscope_pass_orders,
                .atStart = "_cs->log = _cs_logged; _cs->mostRounds = _CS_ORDER(_cs, ROUNDS); "
                           "_cs->soughtObject = _CS_ORDER(_cs, OBJECT); "
                           "_cs->soughtOffset = _CS_ORDER(_cs, OFFSET); "};
    }

private:
    bool jumpsBack(const Stmt* node) const {
        const auto* jump = dyn_cast<clang::GotoStmt>(node);
        const Text& text = draft.survey.text;
        return jump && text.offsetOf(jump->getLabel()->getLocation()) < text.offsetOf(jump->getGotoLoc());
    }

    Code roundsOf(const Stmt* loop) { return draft.localFor(m_rounds[loop], "ulong"); }

    Code givesUp(const Stmt* loop) {
        const Stmt* code = isLoop(loop) ? loop : draft.survey.functionOf(loop)->getBody();
        return fmt::format("_cs_givesUp(_cs, ++{}, {}, {})", roundsOf(loop),
                           std::ranges::any_of(draft.survey.within(code, true), isMeeting),
                           draft.sites.of(loop, twin::Site::Kind::Condition).index);
    }

    std::map<const Stmt*, Code> m_rounds;
};

} // namespace

std::unique_ptr<Pass> ordersPass(Draft& draft) {
    return std::make_unique<OrdersPass>(draft);
}

} // namespace clscope::instrument
