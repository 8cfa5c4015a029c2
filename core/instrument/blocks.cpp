#include "core/instrument/blocks.h"

#include "core/instrument/types.h"
#include "core/instrument/work.h"

namespace clscope::instrument {
namespace {

constexpr std::uint32_t noBlock = twin::Counters::none;
constexpr std::uint32_t slotsInLoops = 32;

std::uint32_t bytesOfAccess(const clang::ASTContext& context, const Access& access) {
    if (access.place)
        return bytesOf(context, access.place->getType());
    const auto* call = cast<CallExpr>(access.operation);
    const unsigned width = widthOfMemoryCall(call);
    return width * bytesOf(context, access.pointer->getType()->getPointeeType());
}

/// Whether what follows the statement may run more or less often than the statement does.
bool mayJump(const Survey& survey, const Stmt* statement) {
    return std::ranges::any_of(survey.within(statement, false), [](const Stmt* node) {
        return isa<clang::ReturnStmt, clang::BreakStmt, clang::ContinueStmt, clang::GotoStmt,
                   clang::LabelStmt, clang::SwitchCase>(node);
    });
}

} // namespace

bool isRegister(const Expr* place) {
    for (const clang::MemberExpr* member;; place = member->getBase()) {
        while (const Expr* vector = vectorOf(place)) {
            if (vector->getType()->isPointerType())
                return false;
            place = vector;
        }
        member = dyn_cast<clang::MemberExpr>(place->IgnoreParens());
        if (!member || member->isArrow())
            break;
    }
    const bool isReached =
        isa<clang::ArraySubscriptExpr, clang::UnaryOperator, clang::MemberExpr>(place->IgnoreParens());
    return !isReached && spaceOf(place->getType()) != twin::Space::Local &&
           spaceOf(place->getType()) != twin::Space::Global;
}

bool movesBytes(const Access& access) {
    return !access.place || (isPlainData(access.place->getType()) && !isRegister(access.place));
}

const Stmt* labelledBy(const Stmt* node) {
    if (const auto* label = dyn_cast<clang::SwitchCase>(node))
        return label->getSubStmt();
    return isa<clang::LabelStmt>(node) ? cast<clang::LabelStmt>(node)->getSubStmt() : nullptr;
}

const Stmt* bodyOf(const Stmt* loop) {
    const std::vector<const Stmt*> parts = partsOf(loop);
    return isa<clang::DoStmt>(loop) ? parts.front() : parts.back();
}

Blocks::Blocks(const Survey& survey, const Origins& origins) : m_survey(survey), m_origins(origins) {
    std::vector<const Stmt*> bodies;
    std::ranges::copy_if(survey.nodes, std::back_inserter(bodies),
                         [&survey](const Stmt* node) { return !survey.parentOf(node); });
    for (const Stmt* body : bodies)
        start(body, noBlock);
    for (const Stmt* body : bodies)
        visit(body, m_starts.at(body));
}

std::optional<std::uint32_t> Blocks::startedBy(const Stmt* node) const {
    const auto found = m_starts.find(node);
    return found == m_starts.end() ? std::nullopt : std::optional(found->second);
}

const twin::Counters::Probe* Blocks::probeOf(const Stmt* node) const {
    const auto found = m_probes.find(node);
    return found == m_probes.end() ? nullptr : &m_tables.probes[found->second];
}

const Stmt* Blocks::loopAround(const Stmt* node) const {
    do {
        node = m_survey.parentOf(node);
    } while (node && !isLoop(node));
    return node;
}

std::vector<const clang::SwitchCase*> Blocks::armsOf(const clang::SwitchStmt* choice) {
    std::vector<const clang::SwitchCase*> arms;
    for (const clang::SwitchCase* label = choice->getSwitchCaseList(); label;
         label = label->getNextSwitchCase())
        if (!isa<clang::SwitchCase>(label->getSubStmt()))
            arms.push_back(label);
    return arms;
}

std::uint32_t Blocks::visit(const Stmt* node, std::uint32_t block) {
    if (!m_visited.insert(node).second)
        return block;
    if (const auto* sequence = dyn_cast<clang::CompoundStmt>(node))
        return visitSequence(sequence, block);
    if (const Stmt* labelled = labelledBy(node))
        return visit(labelled, labelledBy(labelled) ? block : start(labelled, block));
    const Stmt* parent = m_survey.parentOf(node);
    const bool isStatement =
        isa<clang::CompoundStmt>(parent) ||
        (m_starts.contains(node) && !isa<Expr>(parent) && (!isLoop(parent) || node == bodyOf(parent)));
    const bool doesNothing = isa<clang::NullStmt, clang::AttributedStmt>(node) ||
                             (isa<clang::DeclStmt>(node) && partsOf(node).empty());
    if (isStatement && !doesNothing && !isLoop(node))
        shareOf(node, block).runsLine = true;

    if (isLoop(node))
        visitLoop(node, block);
    else if (isa<clang::IfStmt, clang::SwitchStmt>(node))
        visitBranch(node, block);
    else if (const auto* expression = dyn_cast<Expr>(node))
        visitExpression(expression, block);
    else
        for (const Stmt* part : partsOf(node))
            visit(part, block);
    return block;
}

std::uint32_t Blocks::visitSequence(const clang::CompoundStmt* sequence, std::uint32_t block) {
    const std::uint32_t first = block;
    bool mayHaveJumped = false;
    for (const Stmt* statement : partsOf(sequence)) {
        // What follows a label does not depend on the code in front of it.
        if (labelledBy(statement))
            block = first;
        else if (mayHaveJumped)
            block = start(statement, block);
        block = visit(statement, block);
        while (labelledBy(statement))
            statement = labelledBy(statement);
        mayHaveJumped = mayJump(m_survey, statement);
    }
    return block;
}

void Blocks::visitLoop(const Stmt* loop, std::uint32_t block) {
    const std::uint32_t rounds = start(bodyOf(loop), block);
    shareOf(loop, rounds).runsLine = true;
    add(loop,
        {.kind = Probe::Kind::Loop, .block = block, .line = lineOf(loop), .slotCount = 1, .arms = {rounds}});
    const auto* counted = dyn_cast<clang::ForStmt>(loop);
    for (const Stmt* part : partsOf(loop)) {
        if (part == bodyOf(loop))
            visit(part, rounds);
        else if (counted && part == counted->getInit())
            visit(part, block);
        else
            visitOperand(part, rounds, rounds);
    }
}

void Blocks::visitBranch(const Stmt* branch, std::uint32_t block) {
    visit(conditionOf(branch), block);
    Probe probe{
        .kind = Probe::Kind::Branch, .block = block, .line = lineOf(branch), .slotCount = slotsFor(branch)};
    if (const auto* choice = dyn_cast<clang::IfStmt>(branch)) {
        for (const Stmt* arm : {choice->getElse(), choice->getThen()}) {
            probe.arms.push_back(arm ? start(arm, block) : noBlock);
            if (arm)
                visit(arm, probe.arms.back());
        }
    } else {
        visit(cast<clang::SwitchStmt>(branch)->getBody(), block);
        for (const Stmt* arm : armsOf(cast<clang::SwitchStmt>(branch))) {
            while (labelledBy(arm))
                arm = labelledBy(arm);
            probe.arms.push_back(m_starts.at(arm));
        }
        probe.arms.push_back(noBlock);
    }
    add(branch, probe);
}

void Blocks::visitOperand(const Stmt* operand, std::uint32_t block, std::uint32_t likeliest) {
    const bool isCounted = std::ranges::any_of(m_survey.within(operand, false), [this](const Stmt* node) {
        const Builtin builtin = builtinOf(node);
        return calleeOf(node) || builtin == Builtin::ImageRead || builtin == Builtin::ImageWrite ||
               isa<clang::StmtExpr>(node) || workOf(m_survey.context, node).flops > 0 ||
               std::ranges::any_of(accessesOf(node), movesBytes);
    });
    visit(operand, isCounted ? start(operand, block) : likeliest);
}

void Blocks::visitExpression(const Expr* expression, std::uint32_t block) {
    const Work work = workOf(m_survey.context, expression);
    const Builtin builtin = builtinOf(expression);
    if (work.weight > 0) {
        twin::Counters::Share& share = shareOf(expression, block);
        share.flops += work.flops;
        share.doubleFlops += work.inDouble ? work.flops : 0;
        share.integers += work.integers;
        share.weight += work.weight;
    }
    const bool isOperation =
        builtin != Builtin::None || isa<clang::BinaryOperator, clang::UnaryOperator>(expression);
    m_tables.blocks[block].operations += std::max<std::uint32_t>(work.weight, isOperation);
    if (const FunctionDecl* callee = calleeOf(expression))
        m_tables.blocks[block].calls.push_back(m_starts.at(callee->getBody()));

    // The group makes an asynchronous copy together. Its counter is of elements.
    const std::uint32_t accessing =
        builtin == Builtin::Copy ? start(cast<CallExpr>(expression)->getCallee(), block) : block;
    for (const Access& access : accessesOf(expression))
        if (movesBytes(access))
            addAccess(access, accessing);
    if (builtin != Builtin::None)
        addPixelAccess(cast<CallExpr>(expression), block);

    const Expr* condition = conditionOf(expression);
    for (const Stmt* part : partsOf(expression)) {
        if (condition && part != condition)
            visitOperand(part, block, block);
        else
            visit(part, block);
    }
}

void Blocks::addAccess(const Access& access, std::uint32_t block) {
    const Expr* key = access.place ? access.place : access.pointer;
    const Origins::Set origins = m_origins.of(access);
    Probe probe{.block = block,
                .line = lineOf(key),
                .space = m_origins.spaceReachedBy(access),
                .reads = access.reads,
                .writes = access.writes,
                .bytes = bytesOfAccess(m_survey.context, access)};
    describeObject(origins, probe);
    const Builtin builtin = builtinOf(access.operation);
    probe.isAtomic = builtin == Builtin::Atomic && access.writes &&
                     access.pointer == cast<CallExpr>(access.operation)->getArg(0);
    if (builtin == Builtin::Atomic
            ? probe.isAtomic && probe.space == twin::Space::Global
            : (probe.space == twin::Space::Global || probe.space == twin::Space::Local) &&
                  builtin != Builtin::Copy)
        probe.slotCount = slotsFor(access.operation);
    m_tables.blocks[block].operations += probe.space == twin::Space::Private ? 0 : 2;
    shareOf(key, block);
    if (probe.bytes > 0)
        add(key, probe);
}

void Blocks::addPixelAccess(const CallExpr* call, std::uint32_t block) {
    if (call->getNumArgs() == 0 || !call->getArg(0)->getType()->isImageType())
        return;
    const Builtin builtin = builtinOf(call);
    if (builtin != Builtin::ImageRead && builtin != Builtin::ImageWrite)
        return;
    Probe probe{.block = block,
                .line = lineOf(call),
                .space = twin::Space::Global,
                .reads = builtin == Builtin::ImageRead,
                .writes = builtin == Builtin::ImageWrite};
    describeObject(m_origins.ofPointer(call->getArg(0)), probe);
    shareOf(call, block);
    add(call, probe);
}

void Blocks::describeObject(const Origins::Set& origins, Probe& probe) const {
    const VarDecl* origin = origins.size() == 1 ? *origins.begin() : nullptr;
    if (!origin)
        return;
    probe.object = origin->getNameAsString();
    if (isa<clang::ParmVarDecl>(origin) && origin->getDeclContext() == &m_survey.kernel)
        probe.argument = static_cast<int>(cast<clang::ParmVarDecl>(origin)->getFunctionScopeIndex());
}

std::uint32_t Blocks::start(const Stmt* node, std::uint32_t parent) {
    m_tables.blocks.push_back({.parent = parent});
    return m_starts[node] = m_tables.blocks.size() - 1;
}

std::uint32_t Blocks::lineOf(const Stmt* node) {
    const auto* expression = dyn_cast<Expr>(node);
    const twin::Line& line = m_survey.text.lineAt(expression ? expression->IgnoreParenImpCasts()->getExprLoc()
                                                             : node->getBeginLoc());
    const auto [entry, isNew] =
        m_lines.try_emplace({line.file, line.number, line.text}, m_tables.lines.size());
    if (isNew)
        m_tables.lines.push_back(line);
    return entry->second;
}

twin::Counters::Share& Blocks::shareOf(const Stmt* node, std::uint32_t block) {
    const std::uint32_t line = lineOf(node);
    const auto [entry, isNew] = m_shares.try_emplace({block, line}, m_tables.shares.size());
    if (isNew)
        m_tables.shares.push_back({block, line});
    return m_tables.shares[entry->second];
}

std::uint32_t Blocks::slotsFor(const Stmt* node) const {
    const FunctionDecl* function = m_survey.functionOf(node);
    if (loopAround(node) || m_survey.hasLabels(function))
        return slotsInLoops;
    std::uint32_t slots = 0;
    for (const CallExpr* call : m_survey.callersOf(function))
        if (slots < slotsInLoops)
            slots += slotsFor(call);
    return std::clamp<std::uint32_t>(slots, 1, slotsInLoops);
}

void Blocks::add(const Stmt* key, Probe probe) {
    probe.firstSlot = m_tables.slotCount;
    m_tables.slotCount += probe.slotCount;
    m_probes[key] = m_tables.probes.size();
    m_tables.probes.push_back(std::move(probe));
}

} // namespace clscope::instrument
