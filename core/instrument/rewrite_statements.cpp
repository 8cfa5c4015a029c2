#include "core/instrument/rewriter.h"
#include "core/instrument/types.h"

namespace clscope::instrument {
namespace {

Edit insertion(std::size_t at, std::string text) {
    return {{at, at}, std::move(text)};
}

/// A test of whether a switch on `value` enters the arm that holds `barrier`.
std::string entersArmOf(const Survey& survey, const clang::SwitchStmt* choice, const CallExpr* barrier,
                        const std::string& value) {
    std::set<const clang::SwitchCase*> arm;
    for (const Stmt* statement : partsOf(choice->getBody())) {
        while (const auto* label = dyn_cast<clang::SwitchCase>(statement)) {
            arm.insert(label);
            statement = label->getSubStmt();
        }
        const std::vector<const Stmt*> nodes = survey.within(statement, true);
        if (std::ranges::find(nodes, barrier) != nodes.end())
            break;
        if (isa<clang::CompoundStmt>(statement) && !partsOf(statement).empty())
            statement = partsOf(statement).back();
        if (isa<clang::BreakStmt, clang::ReturnStmt, clang::ContinueStmt>(statement))
            arm.clear();
    }
    const bool byDefault =
        std::ranges::any_of(arm, [](const Stmt* label) { return isa<clang::DefaultStmt>(label); });
    std::string test = "0";
    for (const clang::SwitchCase* label = choice->getSwitchCaseList(); label;
         label = label->getNextSwitchCase())
        if (const auto* numbered = dyn_cast<clang::CaseStmt>(label);
            numbered && arm.contains(label) != byDefault)
            test += fmt::format(" || {} == {}", value, survey.text.original(numbered->getLHS()));
    return test;
}

} // namespace

void Rewriter::collect(const Stmt* node, Edits& edits) {
    if (const auto* expression = dyn_cast<Expr>(node)) {
        std::optional<Code> code = rewriteOperation(expression);
        if (const auto wanted = m_wanted.find(expression); wanted != m_wanted.end())
            code = settleBounds(expression, wanted->second, code);
        if (!code)
            return collectParts(node, edits);
        // The operand is what changes in as_float(x), whose own text is a macro.
        const auto* bits = dyn_cast<clang::AsTypeExpr>(expression);
        edits.push_back({m_text.spanOf(bits ? bits->getSrcExpr() : expression), *code});
    } else if (const auto* block = dyn_cast<clang::CompoundStmt>(node)) {
        rewriteBlock(block, edits);
    } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(node)) {
        rewriteDeclarations(declarations, edits);
    } else if (const auto* result = dyn_cast<clang::ReturnStmt>(node)) {
        rewriteReturn(result, edits);
    } else if (isa<clang::BreakStmt, clang::ContinueStmt, clang::GotoStmt>(node)) {
        const Span span{m_text.offsetOf(node->getBeginLoc()), m_text.endOf(node)};
        edits.push_back({span, fmt::format("{{ {}{} }}", reachForks(node), m_text.edited(span, {}))});
    } else {
        if (const auto* loop = dyn_cast<clang::ForStmt>(node))
            keepUnrolled(loop, edits);
        collectParts(node, edits);
    }
}

void Rewriter::collectParts(const Stmt* node, Edits& edits) {
    const auto fork = std::ranges::find(m_forks, node, &Fork::statement);
    const Expr* divisor = mayDivideByZero(node) ? cast<clang::BinaryOperator>(node)->getRHS() : nullptr;
    for (const Stmt* part : partsOf(node)) {
        if (m_blocks && rewriteCountedPart(node, part, edits))
            continue;
        if (m_request.inspects && fork != m_forks.end() && part == fork->condition)
            edits.push_back({m_text.spanOf(fork->condition), watch(*fork)});
        else if (part == divisor)
            edits.push_back({m_text.spanOf(divisor), checkedDivisor(cast<clang::BinaryOperator>(node))});
        else
            collect(part, edits);
    }
}

/// Whether different work-items of a group may run different copies of it.
bool Rewriter::canBeCopied(const Stmt* statement) const {
    for (const Stmt* node : m_survey.within(statement, true)) {
        const Builtin builtin = builtinOf(node);
        if (needsWholeGroup(builtin) || builtin == Builtin::SubGroup || isa<clang::AsmStmt>(node))
            return false;
    }
    return std::ranges::none_of(m_survey.within(statement, false), [&](const Stmt* node) {
        if (isa<clang::SwitchCase>(node)) {
            while (!isa<clang::SwitchStmt>(node))
                node = m_survey.parentOf(node);
            return !m_survey.contains(statement, node);
        }
        return isa<clang::LabelStmt>(node) || isPinned(node);
    });
}

/// Each run of statements between barriers is written twice: for inspected groups, and without the
/// inspection for the rest. Barriers are never copied, since PoCL miscompiles barriers under new conditions.
void Rewriter::rewriteBlock(const clang::CompoundStmt* block, Edits& edits) {
    const std::vector<const Stmt*> statements = partsOf(block);
    const Stmt* parent = m_survey.parentOf(block);
    const bool copies = m_copiesStatements && !(parent && isa<clang::StmtExpr>(parent));
    std::vector<bool> copyable;
    copyable.reserve(statements.size());
    for (const Stmt* statement : statements)
        copyable.push_back(copies && canBeCopied(statement));

    std::size_t begin = m_text.startOf(block);
    for (std::size_t next = 0; next < statements.size();) {
        // A declaration can only be copied along with all that may use it.
        const bool restIsCopyable =
            std::find(copyable.begin() + next, copyable.end(), false) == copyable.end();
        std::size_t end = next;
        while (end < statements.size() && copyable[end] &&
               (restIsCopyable || !isa<clang::DeclStmt>(statements[end])))
            ++end;
        const bool isRun = end > next;
        const bool outer = std::exchange(m_copiesStatements, m_copiesStatements && !isRun);
        Edits own;
        Span span{begin, begin};
        for (end = std::max(end, next + 1); next < end; ++next) {
            rewriteChild(statements[next], span.end, own);
            span.end = m_text.endOf(statements[next]);
        }
        m_copiesStatements = outer;

        Code code = m_text.edited(span, own);
        if (isRun && code.find("_cs_deep") != Code::npos)
            code = fmt::format("\nif (_cs_deep && _cs->fuel != 0) {{ const bool _cs_deep = true; {0}\n}} "
                               "else {{ const bool _cs_deep = false; {0}\n}}",
                               code);
        edits.push_back({span, code});
        begin = span.end;
    }
}

/// A statement that stands directly in a block, so that others can be put around it.
void Rewriter::rewriteChild(const Stmt* statement, std::size_t begin, Edits& edits) {
    Code before = enterBlock(statement), after = closeForks(statement);
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(statement)) {
        for (const clang::Decl* declaration : declarations->decls()) {
            const auto* variable = dyn_cast<VarDecl>(declaration);
            if (m_initialization.isFlagged(variable))
                before += flagOf(variable) + " = false; ";
            if (m_request.inspects && m_initialization.isMarked(variable))
                before += clearMarks(variable);
            if (const auto place = std::ranges::find(m_findable, variable);
                m_findsObjects && place != m_findable.end())
                after += fmt::format("_cs->objects[{}] = {}; ", place - m_findable.begin(),
                                     boundsOfObject(variable));
        }
    }
    // A long loop must not use up the inspection of what follows it.
    if (m_request.inspects && m_survey.parentOf(statement) == m_survey.kernel.getBody() &&
        std::ranges::any_of(m_survey.within(statement, true), isLoop))
        after += "_cs->fuel = _cs->fullFuel; ";
    if (!before.empty())
        edits.push_back(insertion(begin, "\n" + before));
    if (m_copiesKernel && isPinned(statement) && m_survey.parentOf(statement) == m_survey.kernel.getBody()) {
        Edits own;
        collect(statement, own);
        const Span span{begin, m_text.endOf(statement)};
        m_hoisted += m_text.edited(span, own);
        edits.push_back({span, ""});
    } else {
        collect(statement, edits);
    }
    if (!after.empty())
        edits.push_back(insertion(m_text.endOf(statement), " " + after));
}

void Rewriter::rewriteDeclarations(const clang::DeclStmt* declarations, Edits& edits) {
    const std::vector<const Stmt*> initializers = partsOf(declarations);
    for (const clang::Decl* declaration : declarations->decls()) {
        const auto* variable = dyn_cast<VarDecl>(declaration);
        if (!variable)
            continue;
        const Expr* value = variable->getInit();
        const std::size_t name = m_text.offsetOf(variable->getLocation());
        const std::size_t afterName = name + variable->getName().size();
        const bool endsAtName =
            std::string_view(",;").find(m_text.all()[m_text.all().find_first_not_of(" \n", afterName)]) !=
            std::string_view::npos;
        // A compiler may delete code that depends on an undefined value, checks included.
        if (m_initialization.isFlagged(variable) && endsAtName)
            edits.push_back(insertion(afterName, " = 0"));
        // A kernel that casts its arrays may count on an alignment that they only had by luck.
        if (m_castsPointers && variable->getType()->isArrayType() &&
            spaceOf(variable->getType()) == twin::Space::Local && !variable->hasAttr<clang::AlignedAttr>() &&
            m_context.getTypeAlign(variable->getType()) < 128)
            edits.push_back(insertion(m_text.offsetOf(variable->getEndLoc()) +
                                          (endsAtName ? variable->getName().size() : 1),
                                      " __attribute__((aligned(16)))"));
        if (!value || std::ranges::find(initializers, value) == initializers.end())
            continue;
        if (m_origins.isFollowed(variable))
            edits.push_back({m_text.spanOf(value),
                             remember(value, fmt::format("__typeof__({})", variable->getNameAsString()),
                                      companionOf(variable))});
        else
            collect(value, edits);
    }
}

void Rewriter::rewriteReturn(const clang::ReturnStmt* result, Edits& edits) {
    const FunctionDecl* function = m_survey.functionOf(result);
    const Expr* value = result->getRetValue();
    const Span span{m_text.offsetOf(result->getBeginLoc()), m_text.endOf(result)};
    if (function == &m_survey.kernel)
        return edits.push_back(
            {span, fmt::format("{{ {}{}; {}; }}", reachForks(result), value ? checked(value) : "",
                               m_copiesKernel ? "_cs_end(_cs); return" : "goto _cs_exit")});

    Code before = reachForks(result) + closeForks(function->getBody()), code;
    if (value && value->getType()->isPointerType() &&
        m_origins.stepOfPointer(value).kind == Provenance::Kind::Null) {
        before += "_cs->returned = _cs_null(); ";
        code = "0";
    } else if (value && value->getType()->isPointerType()) {
        code = remember(value, typeOf(value->IgnoreParenImpCasts()), "_cs->returned");
    } else if (value) {
        code = checked(value);
    }
    edits.push_back({span, fmt::format("{{ {}return {}; }}", before, code)});
}

/// A private array stays in registers only if every loop that indexes it is unrolled, and checks can make a
/// loop too long for a GPU's compiler to do that unasked.
void Rewriter::keepUnrolled(const clang::ForStmt* loop, Edits& edits) {
    const std::size_t begin = m_text.offsetOf(loop->getBeginLoc());
    const std::string_view before = m_text.all().substr(0, begin - 1);
    const auto* test = dyn_cast_or_null<clang::BinaryOperator>(loop->getCond());
    const VarDecl* counter = test ? variableOf(test->getLHS()) : nullptr;
    if (m_request.target == twin::Target::Cpu || !counter ||
        isa<clang::AttributedStmt>(m_survey.parentOf(loop)) ||
        before.substr(before.rfind('\n') + 1).starts_with("#pragma"))
        return;
    const auto values = m_intervals.ofCounter(loop, counter), limit = m_intervals.of(test->getRHS());
    const std::vector<const Stmt*> inner = m_survey.within(loop->getBody(), true);
    if (!values || !limit || limit->low != limit->high || values->high - values->low >= 16 ||
        inner.size() > 400)
        return;
    for (const clang::DeclRefExpr* mention : m_survey.usageOf(counter).mentions) {
        const Stmt* user = mention;
        while (isa<Expr>(user) && !isa<clang::ArraySubscriptExpr>(user))
            user = m_survey.parentOf(user);
        if (isa<Expr>(user) && m_survey.contains(loop, user) &&
            spaceOf(cast<Expr>(user)->getType()) == twin::Space::Private)
            return edits.push_back(insertion(begin, "\n#pragma unroll\n"));
    }
}

Rewriter::Code Rewriter::watch(const Fork& fork) {
    const std::uint32_t barrier = siteOf(fork.barriers.front(), twin::Site::Kind::Barrier);
    const std::uint32_t site = siteOf(fork.condition, twin::Site::Kind::Condition);
    m_twin.sites[site].barrier = barrier;
    const Code index = fmt::format("{}, {}", &fork - m_forks.data(),
                                   fork.certain       ? "_CS_REACHED"
                                   : fork.alwaysJumps ? "_CS_JUMPED"
                                                      : "0");
    const auto* choice = dyn_cast<clang::SwitchStmt>(fork.statement);
    if (!choice)
        return fmt::format("({{ (int)_cs_watch(_cs, !!{}, {}, {}); }})", checked(fork.condition), site,
                           index);
    Code statements;
    const Code value = hold(fork.condition, statements);
    return fmt::format("({{ {}_cs_watch(_cs, {}, {}, {}); {}; }})", statements,
                       entersArmOf(m_survey, choice, fork.barriers.front(), value), site, index, value);
}

/// Tells the conditions in front of a barrier or a jump that it was reached.
Rewriter::Code Rewriter::reachForks(const Stmt* node) {
    const auto holds = [node](const auto& nodes) { return std::ranges::find(nodes, node) != nodes.end(); };
    Code code;
    for (const Fork& fork : m_forks) {
        if (!m_request.inspects || fork.certain || !(holds(fork.barriers) || holds(fork.jumps)))
            continue;
        // A helper's barrier can be called both in the branches and after them. It then counts as after.
        const bool isLater = holds(fork.laterBarriers);
        code += fmt::format("_cs_reach(_cs, {}, {}, _CS_{}); ", &fork - m_forks.data(),
                            siteOf(fork.condition, twin::Site::Kind::Condition),
                            holds(fork.jumps) ? "JUMPED"
                            : isLater         ? "REACHED_LATER"
                                              : "REACHED");
    }
    return code;
}

Rewriter::Code Rewriter::closeForks(const Stmt* scope) const {
    Code code;
    for (const Fork& fork : m_forks)
        if (fork.scope == scope && !fork.certain)
            code += fmt::format("_cs->forks[{}] = 0; ", &fork - m_forks.data());
    return code;
}

} // namespace clscope::instrument
