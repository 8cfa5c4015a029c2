#include "core/instrument/rewriter.h"
#include "core/twin/profile.h"

namespace clscope::instrument {
namespace {

/// The first place in front of a statement that is a part of another. A pragma may lie in between.
std::size_t placeBefore(const Text& text, const Stmt* whole, const Stmt* part) {
    const auto after = [&text](clang::SourceLocation token, std::string_view spelling) {
        return text.all().find(spelling, text.offsetOf(token)) + spelling.size();
    };
    if (const auto* choice = dyn_cast<clang::IfStmt>(whole))
        return part == choice->getThen() ? after(choice->getRParenLoc(), ")")
                                         : after(choice->getElseLoc(), "else");
    if (const auto* loop = dyn_cast<clang::ForStmt>(whole))
        return after(loop->getRParenLoc(), ")");
    if (const auto* loop = dyn_cast<clang::WhileStmt>(whole))
        return after(loop->getRParenLoc(), ")");
    if (const auto* label = dyn_cast<clang::SwitchCase>(whole))
        return after(label->getColonLoc(), ":");
    return after(whole->getBeginLoc(), isa<clang::DoStmt>(whole) ? "do" : ":");
}

} // namespace

Rewriter::Code Rewriter::countingConfiguration() const {
    using twin::Counters;
    // Long counters for many blocks would overflow the stack of a driver that runs on the CPU.
    constexpr std::size_t mostLongCounters = 128;
    const Counters& tables = m_blocks->tables();
    return fmt::format(
        "#define _CS_BLOCKS {}\n#define _CS_COUNT {}\n#define _CS_NOTE_SLOTS {}\n#define _CS_WARP {}\n"
        "#define _CS_HEADER_WORDS {}\n#define _CS_SHARDS {}\n",
        tables.blocks.size(), tables.blocks.size() <= mostLongCounters ? "ulong" : "uint", tables.slotCount,
        twin::warpItems, Counters::headerWords, Counters::shards);
}

Rewriter::Code Rewriter::roundOf(const Stmt* loop) const {
    return loop ? fmt::format("_cs_round{}", m_blocks->probeOf(loop)->arms.front()) : "_cs_round";
}

/// A new round of a function or a loop begins the loops that lie directly in it anew.
Rewriter::Code Rewriter::enterBlock(const Stmt* node) {
    const std::optional<std::uint32_t> block = m_blocks ? m_blocks->startedBy(node) : std::nullopt;
    if (!block)
        return {};
    Code code = fmt::format("_cs->counts[{}]++; ", *block);
    const Stmt* loop = m_survey.parentOf(node);
    if (loop && !(isLoop(loop) && node == bodyOf(loop)))
        return code;
    if (loop) {
        m_locals += fmt::format("uint {} = 0;\n", roundOf(loop));
        code += roundOf(loop) + "++; ";
    }
    for (const Stmt* inner : m_survey.within(node, false))
        if (isLoop(inner) && m_blocks->loopAround(inner) == loop)
            code += fmt::format("{} = _cs_nest({}, {}); ", roundOf(inner), roundOf(loop),
                                m_blocks->probeOf(inner)->arms.front());
    return code;
}

Rewriter::Code Rewriter::countedOperand(const Expr* operand, const Code& code) {
    const Code entry = enterBlock(operand);
    return entry.empty() ? code : fmt::format("({{ {}{}; }})", entry, code);
}

bool Rewriter::rewriteCountedPart(const Stmt* whole, const Stmt* part, Edits& edits) {
    if (isa<clang::IfStmt, clang::SwitchStmt>(whole) && part == conditionOf(whole)) {
        edits.push_back({m_text.spanOf(cast<Expr>(part)), notedCondition(whole)});
        return true;
    }
    if (!m_blocks->startedBy(part) || isa<CallExpr>(whole))
        return false;
    if (isa<Expr>(whole) || (isLoop(whole) && part != bodyOf(whole))) {
        const auto* operand = cast<Expr>(part);
        edits.push_back({m_text.spanOf(operand), countedOperand(operand, checked(operand))});
        return true;
    }
    const std::size_t begin = placeBefore(m_text, whole, part), end = m_text.endOf(part);
    Edits own;
    collect(part, own);
    edits.push_back(
        {{begin, end}, fmt::format(" {{ {}{} }}", enterBlock(part), m_text.edited({begin, end}, own))});
    return true;
}

Rewriter::Code Rewriter::note(const Stmt* node, const Code& value) const {
    const twin::Counters::Probe* probe = m_blocks ? m_blocks->probeOf(node) : nullptr;
    if (!probe || probe->slotCount == 0)
        return {};
    return fmt::format("_cs_note(_cs, {}, {}, _cs->counts[{}] - 1, {}, {})", probe->firstSlot,
                       probe->slotCount, probe->block, roundOf(m_blocks->loopAround(node)), value);
}

Rewriter::Code Rewriter::notedCondition(const Stmt* branch) {
    const auto* choice = dyn_cast<clang::SwitchStmt>(branch);
    if (!choice) {
        const Code way = newName();
        return fmt::format("({{ int {} = !!{}; {}; {}; }})", way, checked(conditionOf(branch)),
                           note(branch, way), way);
    }
    Code statements, tests;
    const Code value = hold(choice->getCond(), statements);
    const std::vector<const clang::SwitchCase*> arms = Blocks::armsOf(choice);
    std::size_t otherwise = arms.size();
    for (const clang::SwitchCase* label = choice->getSwitchCaseList(); label;
         label = label->getNextSwitchCase()) {
        const clang::SwitchCase* last = label;
        while (const auto* next = dyn_cast<clang::SwitchCase>(last->getSubStmt()))
            last = next;
        const std::size_t arm = std::ranges::find(arms, last) - arms.begin();
        if (const auto* numbered = dyn_cast<clang::CaseStmt>(label))
            tests += fmt::format("{} == {} ? {} : ", value, m_text.original(numbered->getLHS()), arm);
        else
            otherwise = arm;
    }
    return fmt::format("({{ {}{}; {}; }})", statements, note(branch, tests + std::to_string(otherwise)),
                       value);
}

Rewriter::Code Rewriter::endCounting() const {
    Code code;
    for (const twin::Counters::Probe& probe : m_blocks->tables().probes)
        if (probe.kind == twin::Counters::Probe::Kind::Loop)
            code += fmt::format("_cs_note(_cs, {}, 1, 0, _cs->counts[{}], _cs->counts[{}]);\n",
                                probe.firstSlot, probe.block, probe.arms.front());
    return code + "_cs_endCounting(_cs);";
}

} // namespace clscope::instrument
