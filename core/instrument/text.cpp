#include "core/instrument/text.h"

namespace clscope::instrument {
namespace {

/// The statement that another one ends with, if any.
const Stmt* lastPartOf(const Stmt* statement) {
    if (const auto* choice = dyn_cast<clang::IfStmt>(statement))
        return choice->getElse() ? choice->getElse() : choice->getThen();
    if (!isa<clang::ForStmt, clang::WhileStmt, clang::SwitchStmt, clang::SwitchCase, clang::LabelStmt,
             clang::AttributedStmt>(statement))
        return nullptr;
    const Stmt* last = nullptr;
    for (const Stmt* child : statement->children())
        last = child;
    return last;
}

} // namespace

std::size_t Text::offsetOf(clang::SourceLocation place) const {
    const clang::SourceManager& sources = m_context.getSourceManager();
    return sources.getFileOffset(sources.getFileLoc(place));
}

Span Text::spanOf(const Expr* expression) const {
    // The parentheses may be those of a macro that the driver expands, such as NULL, and then they stay.
    clang::CharSourceRange range;
    for (const Expr* inner = expression->IgnoreImpCasts(); inner;) {
        const clang::CharSourceRange own =
            clang::Lexer::makeFileCharRange(clang::CharSourceRange::getTokenRange(inner->getSourceRange()),
                                            m_context.getSourceManager(), m_context.getLangOpts());
        range = own.isValid() ? own : range;
        const auto* parentheses = dyn_cast<clang::ParenExpr>(inner);
        inner = parentheses ? parentheses->getSubExpr()->IgnoreImpCasts() : nullptr;
    }
    if (range.isInvalid())
        throw Unsupported(fmt::format("line {} can't be rewritten", lineAt(expression->getExprLoc()).number));
    Span span{offsetOf(range.getBegin()), offsetOf(range.getEnd())};
    // Clang ends `(float4)(x)` before its last parenthesis. Tokens are set apart, and literals are skipped.
    const std::string_view text = all();
    int open = 0;
    char quote = 0;
    for (std::size_t at = span.begin; at < text.size() && (at < span.end || open > 0); ++at) {
        if (quote != 0 && text[at] == '\\')
            ++at;
        else if (quote != 0)
            quote = text[at] == quote ? '\0' : quote;
        else if (text[at] == '"' || text[at] == '\'')
            quote = text[at];
        else
            open += (text[at] == '(') - (text[at] == ')');
        span.end = std::max(span.end, at + 1);
    }
    return span;
}

std::size_t Text::endOf(const Stmt* statement) const {
    if (const Stmt* last = lastPartOf(statement))
        return endOf(last);
    const clang::SourceManager& sources = m_context.getSourceManager();
    const clang::SourceLocation last = sources.getExpansionRange(statement->getEndLoc()).getEnd();
    const std::size_t end =
        offsetOf(last) + clang::Lexer::MeasureTokenLength(last, sources, m_context.getLangOpts());
    return isa<clang::CompoundStmt, clang::DeclStmt, clang::NullStmt>(statement) ? end
                                                                                 : all().find(';', end) + 1;
}

std::size_t Text::startOf(const clang::CompoundStmt* block) const {
    std::size_t start = offsetOf(block->getLBracLoc()) + 1;
    // Pragmas about floating point must come first in their block.
    while (all().substr(start).starts_with("\n#pragma OPENCL") ||
           all().substr(start).starts_with("\n#pragma STDC"))
        start = all().find('\n', start + 1);
    return start;
}

std::size_t Text::startOfPart(const Stmt* whole, const Stmt* part) const {
    const auto after = [this](clang::SourceLocation token, std::string_view spelling) {
        return all().find(spelling, offsetOf(token)) + spelling.size();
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

const twin::Line& Text::lineAt(clang::SourceLocation place) const {
    const clang::SourceManager& sources = m_context.getSourceManager();
    return m_unit.lines.at(sources.getSpellingLineNumber(sources.getFileLoc(place)) - 1);
}

std::string Text::original(const Expr* expression) const {
    return "(" + edited(spanOf(expression), {}) + ")";
}

std::string Text::samplerOf(const CallExpr* call) const {
    const std::size_t begin = all().find(',', spanOf(call->getArg(0)).end) + 1;
    return edited({begin, all().rfind(',', spanOf(call->getArg(2)).begin)}, {});
}

std::string Text::edited(Span span, Edits edits) const {
    std::ranges::stable_sort(edits, {}, [](const Edit& edit) {
        return std::pair(edit.span.begin, edit.span.end > edit.span.begin);
    });
    std::string result;
    std::size_t copied = span.begin;
    for (const Edit& edit : edits) {
        if (edit.span.begin < copied || edit.span.end > span.end)
            throw Unsupported(fmt::format(
                "clscope's changes to line {} overlap",
                m_unit.lines.at(std::ranges::count(all().substr(0, edit.span.begin), '\n')).number));
        result.append(all().substr(copied, edit.span.begin - copied)).append(edit.text);
        copied = edit.span.end;
    }
    return result.append(all().substr(copied, span.end - copied));
}

} // namespace clscope::instrument
