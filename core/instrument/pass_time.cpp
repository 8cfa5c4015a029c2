#include "core/instrument/blocks.h"
#include "core/instrument/constants.h"
#include "core/instrument/embedded.h"
#include "core/instrument/pass.h"
#include "core/instrument/types.h"
#include "core/instrument/values.h"
#include "core/instrument/work.h"
#include "core/twin/stretches.h"

// The timing twin reads the clock around each stretch of code. What two empty stretches take is the clock's
// own cost, and is subtracted. Bounds checks would take most of the time, so it has none: it runs only on
// copies, and only after the counting twin has met no fault.
//
// On NVIDIA, one work-item of each warp adds up its time, in about 512 groups. On PoCL, reading the clock
// takes longer than most lines, so ever fewer of a stretch's runs are timed. There the twin runs twice and
// the quicker of each sum counts, since the system interrupts threads.

namespace clscope::instrument {
namespace {

/// Cuts the code into stretches that each belong to one line. Most are one statement. A loop or a branch with
/// all its work on one line is one stretch too, so that the compiler can still unroll it, and the clock is
/// read seldom. The time in a helper function goes to the helper's own lines, and waiting at a barrier to
/// none.
class TimePass : public Pass {
public:
    explicit TimePass(Draft& shared) : Pass(shared), m_blocks(draft.survey, draft.origins) {
        m_table = {{}, {.waitsForStores = true}};
        for (const FunctionDecl* function : draft.survey.functions)
            cut(function->getBody());
    }

    bool wants(Hook hook, const Stmt* node) override {
        switch (hook) {
        case Hook::Statement: return m_statements.contains(node);
        case Hook::Entry: return m_expressions.contains(node);
        case Hook::Value: return m_expressions.contains(node) || (m_calls.contains(node) && hasValue(node));
        default: return false;
        }
    }

    Probes onStatement(const Stmt* statement) override {
        const std::uint32_t stretch = m_statements.at(statement);
        // A call that gives no value is the end of its stretch.
        const auto* expression = dyn_cast<Expr>(statement);
        const bool isOver =
            expression && expression->getType()->isVoidType() && calleeOf(expression->IgnoreParens());
        return {start(stretch), isOver ? "" : stop(stretch, resultsOf(statement)) + "; "};
    }

    Code onEntry(const Stmt* expression) override { return start(m_expressions.at(expression)); }

    Code onValue(const Expr* expression, const Code& value) override {
        Code code = m_calls.contains(expression) ? start(m_calls.at(expression)) : "";
        if (const auto own = m_expressions.find(expression); own != m_expressions.end())
            code += stop(own->second, foldOf(draft.survey.context, value, expression->getType())) + "; ";
        return code;
    }

    /// The last argument is evaluated last.
    Code helperParameters(const FunctionDecl& /*helper*/) override { return ", const uint _cs_stopped"; }
    Code helperArguments(const CallExpr* call) override {
        return m_calls.contains(call) ? ", " + stop(m_calls.at(call), "0") : ", 0";
    }

    Support support() override {
        draft.twin.counters.lines = m_blocks.tables().lines;
        draft.twin.counters.stretches = m_table;
        return {.constants =
                    define({{"CLOCK_WORDS", twin::clockWords}, {"STRETCH_WORDS", twin::stretchWords}}),
                .fields = "__global ulong* row; ulong started; uint open; uint others; uint isTimed; ",
                .functions = clscope_pass_time,
                .atStart = "_cs_beginClock(_cs, _cs_logged); ",
                .atEnd = start(0) + stop(0, "0") + "; " + start(1) + stop(1, "0") + "; "};
    }

private:
    static Code start(std::uint32_t stretch) { return fmt::format("_cs_start(_cs, {}); ", stretch); }
    Code stop(std::uint32_t stretch, const Code& seen) const {
        return fmt::format("_cs_stop(_cs, {}, {})", seen, m_table[stretch].waitsForStores);
    }

    static bool hasValue(const Stmt* node) { return !cast<Expr>(node)->getType()->isVoidType(); }

    /// A guess at the time that the code takes on each of its lines. Counting and comparing integers is left
    /// out.
    std::map<std::uint32_t, std::uint32_t> weightsOf(const Stmt* code) {
        constexpr std::uint32_t ofAccess = 10;
        std::map<std::uint32_t, std::uint32_t> weights;
        for (const Stmt* node : draft.survey.within(code, false)) {
            const Work work = workOf(draft.survey.context, node);
            const Builtin builtin = builtinOf(node);
            const bool reaches = std::ranges::any_of(accessesOf(node), movesBytes) || calleeOf(node) ||
                                 builtin == Builtin::ImageRead || builtin == Builtin::ImageWrite ||
                                 isa<clang::AsmStmt>(node) ||
                                 (builtin != Builtin::None && builtin != Builtin::Other);
            if (const std::uint32_t weight =
                    (reaches ? ofAccess : 0) +
                    (work.weight == 1 && work.integers == 1 && isInHeader(node) ? 0 : work.weight))
                weights[m_blocks.lineOf(node)] += weight;
        }
        return weights;
    }

    /// Whether it is in the condition of a branch, or between the parentheses of a loop.
    bool isInHeader(const Stmt* node) const {
        const Stmt* parent = draft.survey.parentOf(node);
        while (isa<Expr, clang::DeclStmt>(parent))
            parent = draft.survey.parentOf(node = parent);
        return isLoop(parent) ? node != bodyOf(parent) : node == conditionOf(parent);
    }

    /// Whether nothing jumps into or out of it, and it neither calls a helper nor meets the rest of its
    /// group.
    bool runsAsOne(const Stmt* statement) const {
        return std::ranges::none_of(draft.survey.within(statement, false), [&](const Stmt* node) {
            if (!isa<clang::BreakStmt, clang::ContinueStmt, clang::SwitchCase>(node))
                return isa<clang::ReturnStmt, clang::GotoStmt, clang::LabelStmt>(node) || calleeOf(node) ||
                       isMeeting(node);
            const Stmt* owner = node;
            while (!(isLoop(owner) && !isa<clang::SwitchCase>(node)) &&
                   !(isa<clang::SwitchStmt>(owner) && !isa<clang::ContinueStmt>(node)))
                owner = draft.survey.parentOf(owner);
            return owner != statement && !draft.survey.contains(statement, owner);
        });
    }

    void cut(const Stmt* statement) {
        const auto* result = dyn_cast<clang::ReturnStmt>(statement);
        if (isa<clang::CompoundStmt>(statement)) {
            std::ranges::for_each(partsOf(statement), [this](const Stmt* part) { cut(part); });
        } else if (const Stmt* labelled = labelledBy(statement)) {
            cut(labelled);
        } else if (result) {
            if (result->getRetValue())
                addExpression(result->getRetValue());
        } else if (isa<Expr, clang::DeclStmt, clang::AsmStmt>(statement) ||
                   (runsAsOne(statement) && weightsOf(statement).size() <= 1)) {
            if (builtinOf(statement) != Builtin::Barrier)
                add(statement, m_statements);
        } else {
            cutParts(statement);
        }
    }

    /// Of a loop or a branch. Its attributes must stay in front of it.
    void cutParts(const Stmt* statement) {
        for (const Stmt* part : partsOf(statement)) {
            if (isa<clang::AttributedStmt>(statement))
                cutParts(part);
            else if (isLoop(statement) ? part == bodyOf(statement) : part != conditionOf(statement))
                cut(part);
            else if (isa<Expr>(part))
                addExpression(cast<Expr>(part));
            else
                std::ranges::for_each(partsOf(part),
                                      [this](const Stmt* value) { addExpression(cast<Expr>(value)); });
        }
    }

    void addExpression(const Expr* expression) {
        const QualType type = expression->getType();
        if (!type->isVoidType() && !type->isPointerType() && !type->isArrayType() && isPlainData(type) &&
            !isa<clang::InitListExpr>(expression))
            add(expression, m_expressions);
    }

    void add(const Stmt* code, std::map<const Stmt*, std::uint32_t>& stretches) {
        const std::map<std::uint32_t, std::uint32_t> weights = weightsOf(code);
        if (weights.empty())
            return;
        twin::Counters::Stretch stretch{
            std::ranges::max_element(weights, {}, [](const auto& line) { return line.second; })->first};
        for (const Stmt* node : draft.survey.within(code, false)) {
            if (calleeOf(node))
                m_calls[node] = m_table.size();
            stretch.waitsForStores |= builtinOf(node) == Builtin::ImageWrite;
            for (const Access& access : accessesOf(node))
                stretch.waitsForStores |=
                    access.writes && draft.origins.spaceReachedBy(access) == twin::Space::Global;
        }
        stretches[code] = m_table.size();
        m_table.push_back(stretch);
    }

    /// Bits of the private variables that a statement sets, and that outlive it.
    Code resultsOf(const Stmt* statement) const {
        std::set<const VarDecl*> variables;
        if (const auto* declarations = dyn_cast<clang::DeclStmt>(statement))
            for (const clang::Decl* declaration : declarations->decls())
                if (const auto* variable = dyn_cast<VarDecl>(declaration); variable && variable->hasInit())
                    variables.insert(variable);
        std::set<Code> folds;
        for (const Stmt* node : draft.survey.within(statement, false))
            for (const Access& access : accessesOf(node))
                if (access.writes && access.place && isRegister(access.place) &&
                    outlives(access.place, statement))
                    folds.insert(foldOf(draft.survey.context, draft.survey.text.original(access.place),
                                        access.place->getType()));
        for (const VarDecl* variable : variables)
            if (isPrivate(variable))
                folds.insert(foldOf(draft.survey.context, variable->getNameAsString(), variable->getType()));
        return folds.empty() ? "0" : fmt::format("{}", fmt::join(folds, " ^ "));
    }

    /// Whether the place can be named again after the statement, with no effect.
    bool outlives(const Expr* place, const Stmt* statement) const {
        return std::ranges::all_of(draft.survey.within(place, false), [&](const Stmt* node) {
            const auto* mention = dyn_cast<clang::DeclRefExpr>(node);
            const auto* variable = mention ? dyn_cast<VarDecl>(mention->getDecl()) : nullptr;
            const clang::DeclStmt* declaration =
                variable ? draft.survey.usageOf(variable).declaration : nullptr;
            return variable ? !declaration || !draft.survey.contains(statement, declaration)
                            : isa<clang::MemberExpr, clang::ExtVectorElementExpr, clang::ParenExpr>(node);
        });
    }

    Blocks m_blocks;
    std::vector<twin::Counters::Stretch> m_table;
    // Each gives a node's place in that table.
    std::map<const Stmt*, std::uint32_t> m_statements;
    std::map<const Stmt*, std::uint32_t> m_expressions;
    std::map<const Stmt*, std::uint32_t> m_calls; ///< Of helpers, by the stretch that they interrupt.
};

} // namespace

std::unique_ptr<Pass> timePass(Draft& draft) {
    return std::make_unique<TimePass>(draft);
}

} // namespace clscope::instrument
