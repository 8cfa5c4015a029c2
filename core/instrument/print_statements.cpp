#include "core/instrument/printer.h"
#include "core/instrument/types.h"
#include "core/instrument/values.h"

namespace clscope::instrument {
namespace {

Edit insertion(std::size_t at, Code code) {
    return {{at, at}, std::move(code)};
}

/// Where the comma or the semicolon after a variable is.
std::size_t endOfDeclarator(const Text& text, const clang::DeclStmt* declarations, const VarDecl* variable) {
    const auto* next = std::next(llvm::find(declarations->decls(), variable));
    return next == declarations->decl_end() ? text.endOf(declarations) - 1
                                            : text.all().rfind(',', text.offsetOf((*next)->getLocation()));
}

/// A private array stays in registers only if every loop that indexes it is unrolled, and probes can make a
/// loop too long for a GPU's compiler to do that unasked.
bool needsUnrollHint(Draft& draft, const clang::ForStmt* loop) {
    constexpr std::int64_t mostRounds = 16;
    constexpr std::size_t mostNodes = 400;
    const Survey& survey = draft.survey;
    const std::string_view before =
        survey.text.all().substr(0, survey.text.offsetOf(loop->getBeginLoc()) - 1);
    const auto* test = dyn_cast_or_null<clang::BinaryOperator>(loop->getCond());
    const VarDecl* counter = test ? variableOf(test->getLHS()) : nullptr;
    if (draft.request.target == twin::Target::Cpu || !counter ||
        isa<clang::AttributedStmt>(survey.parentOf(loop)) ||
        before.substr(before.rfind('\n') + 1).starts_with("#pragma"))
        return false;
    const auto values = draft.intervals.ofCounter(loop, counter), limit = draft.intervals.of(test->getRHS());
    if (!values || !limit || limit->low != limit->high || values->high - values->low >= mostRounds ||
        survey.within(loop->getBody(), true).size() > mostNodes)
        return false;
    return std::ranges::any_of(survey.usageOf(counter).mentions, [&](const Stmt* user) {
        while (isa<Expr>(user) && !isa<clang::ArraySubscriptExpr>(user))
            user = survey.parentOf(user);
        return isa<Expr>(user) && survey.contains(loop, user) &&
               spaceOf(cast<Expr>(user)->getType()) == twin::Space::Private;
    });
}

} // namespace

void Printer::collect(const Stmt* node, Edits& edits) {
    if (const auto* expression = dyn_cast<Expr>(node)) {
        if (const std::optional<Code> code = rewritten(expression))
            edits.push_back({m_text.spanOf(expression), *code});
        else
            collectParts(node, edits);
    } else if (const auto* block = dyn_cast<clang::CompoundStmt>(node)) {
        collectBlock(block, edits);
    } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(node)) {
        collectDeclarations(declarations, edits);
    } else if (const auto* result = dyn_cast<clang::ReturnStmt>(node)) {
        collectReturn(result, edits);
    } else {
        if (const auto* loop = dyn_cast<clang::ForStmt>(node); loop && needsUnrollHint(m_draft, loop))
            edits.push_back(insertion(m_text.offsetOf(loop->getBeginLoc()), "\n#pragma unroll\n"));
        collectParts(node, edits);
    }
}

Code Printer::entryOf(const Stmt* node) {
    Code code;
    for (Pass* pass : wanting(Hook::Entry, node))
        code += pass->onEntry(node);
    return code;
}

Probes Printer::aroundStatement(const Stmt* statement) {
    Probes around{isa<Expr>(statement) ? "" : entryOf(statement)};
    // Nothing may come between a loop and its attribute.
    const auto* attributed = dyn_cast<clang::AttributedStmt>(statement);
    for (const Stmt* node : {statement, attributed ? attributed->getSubStmt() : nullptr}) {
        if (!node || isa<clang::AttributedStmt>(m_survey.parentOf(statement)))
            continue;
        for (Pass* pass : wanting(Hook::Statement, node)) {
            const Probes own = pass->onStatement(node);
            around.before += own.before;
            around.after.insert(0, own.after);
        }
    }
    return around;
}

void Printer::collectParts(const Stmt* node, Edits& edits) {
    for (const Stmt* part : partsOf(node)) {
        const Probes around = aroundStatement(part);
        if (around.before.empty() && around.after.empty()) {
            collect(part, edits);
            continue;
        }
        const Span span{m_text.startOfPart(node, part), m_text.endOf(part)};
        Edits own;
        collect(part, own);
        edits.push_back(
            {span, fmt::format(" {{ {}{} {}}}", around.before, m_text.edited(span, own), around.after)});
    }
}

void Printer::collectBlock(const clang::CompoundStmt* block, Edits& edits) {
    std::size_t begin = m_text.startOf(block);
    for (const Stmt* statement : partsOf(block)) {
        Probes around;
        Edits own;
        if (const auto* declarations = dyn_cast<clang::DeclStmt>(statement))
            around = collectDeclarations(declarations, own);
        else
            collect(statement, own);
        const Probes outer = aroundStatement(statement);
        around.before.insert(0, outer.before);
        around.after += outer.after;
        const Span span{begin, m_text.endOf(statement)};
        if (!own.empty() || !around.before.empty() || !around.after.empty())
            edits.push_back(
                {span, fmt::format("\n{}{} {}", around.before, m_text.edited(span, own), around.after)});
        begin = span.end;
    }
    for (Pass* pass : wanting(Hook::Exit, block))
        edits.push_back(insertion(m_text.endOf(block) - 1, pass->onExit(block)));
}

Probes Printer::collectDeclarations(const clang::DeclStmt* declarations, Edits& edits) {
    Probes around;
    for (const clang::Decl* declaration : declarations->decls()) {
        const auto* variable = dyn_cast<VarDecl>(declaration);
        if (!variable)
            continue;
        DeclarationEvent event{.variable = variable};
        for (const auto& pass : m_passes)
            pass->onDeclaration(event);
        around.before += event.before;
        around.after += event.after;

        if (!event.declared.empty())
            edits.push_back(insertion(
                endOfDeclarator(m_text, declarations, variable),
                fmt::format(", *{0} = ({{ {1}(__typeof__({0}))0; }})", m_draft.newName(), event.declared)));

        const QualType type = variable->getType();
        const std::size_t afterName = m_text.offsetOf(variable->getLocation()) + variable->getName().size();
        const char next = m_text.all()[m_text.all().find_first_not_of(" \n", afterName)];
        const bool endsAtName = next == ',' || next == ';';
        if (!event.initializer.empty() && endsAtName)
            edits.push_back(insertion(afterName, " = " + event.initializer));
        if (spaceOf(type) == twin::Space::Local)
            around.after += makeFindable(boundsOfObject(variable));
        // A kernel that casts its arrays may count on an alignment that they only had by luck.
        if (m_draft.castsPointers && type->isArrayType() && spaceOf(type) == twin::Space::Local &&
            !variable->hasAttr<clang::AlignedAttr>() && m_survey.context.getTypeAlign(type) < 128)
            edits.push_back(insertion(endsAtName ? afterName : m_text.offsetOf(variable->getEndLoc()) + 1,
                                      " __attribute__((aligned(16)))"));

        const Expr* value = isPrivate(variable) ? variable->getInit() : nullptr;
        if (value && m_origins.isFollowed(variable))
            edits.push_back({m_text.spanOf(value),
                             remember(value, fmt::format("__typeof__({})", variable->getNameAsString()),
                                      m_draft.companionOf(variable))});
        else if (value)
            collect(value, edits);
    }
    return around;
}

void Printer::collectReturn(const clang::ReturnStmt* result, Edits& edits) {
    const Expr* value = result->getRetValue();
    Code code;
    if (m_survey.functionOf(result) == &m_survey.kernel)
        code = fmt::format("{}; _CS_END return;", value ? printed(value) : "");
    else if (!value || !value->getType()->isPointerType())
        return collectParts(result, edits);
    else if (m_origins.stepOfPointer(value).kind == Provenance::Kind::Null)
        code = "_cs->returned = _cs_null(); return 0;";
    else
        code = fmt::format("return {};",
                           remember(value, typeOf(m_text, value->IgnoreParenImpCasts()), "_cs->returned"));
    edits.push_back({{m_text.offsetOf(result->getBeginLoc()), m_text.endOf(result)}, "{ " + code + " }"});
}

} // namespace clscope::instrument
