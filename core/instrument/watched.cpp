#include "core/instrument/watched.h"

#include "core/instrument/builtins.h"
#include "core/instrument/types.h"

#include <fmt/format.h>

#include <algorithm>

namespace clscope::instrument {
namespace {

/// The expression is the right side of a comma, and this is the left.
constexpr std::string_view markOfWatched = "\"_cs_watched\"";

bool changesAnything(const Survey& survey, const Expr* expression) {
    return std::ranges::any_of(survey.within(expression, true), [&](const Stmt* node) {
        const Builtin builtin = builtinOf(node);
        const auto changesOthers = [&](const Access& access) {
            const VarDecl* own = access.place ? wholeVariableOf(access.place) : nullptr;
            return access.writes && (survey.contains(expression, node) || !own || !isPrivate(own));
        };
        return needsWholeGroup(builtin) || builtin == Builtin::ImageWrite ||
               std::ranges::any_of(accessesOf(node), changesOthers);
    });
}

} // namespace

twin::Expanded withWatchedExpression(twin::Expanded unit, const Survey& survey) {
    const Text& text = survey.text;
    const twin::Line& wanted = unit.lines.at(unit.expressionLine);
    const auto isThere = [&](clang::SourceLocation place) {
        const twin::Line& line = text.lineAt(place);
        return line.number == wanted.number && line.file == wanted.file;
    };
    const Code probe = fmt::format("(void)({}, ({}))", markOfWatched, unit.expression);
    const auto with = [&](Span span, const Code& before, const Code& after) {
        unit.text = text.edited({0, text.all().size()}, {{span, before + text.edited(span, {}) + after}});
        return unit;
    };

    for (const Stmt* node : survey.nodes) {
        const Stmt* parent = survey.parentOf(node);
        if (!parent || !survey.standsAlone(node) || !isThere(node->getBeginLoc()) ||
            isa<clang::CompoundStmt, clang::SwitchCase, clang::LabelStmt, clang::AttributedStmt,
                clang::DoStmt>(node))
            continue;
        if (const Expr* condition = conditionOf(node))
            return with(text.spanOf(condition), probe + ", (", ")");
        const auto* block = dyn_cast<clang::CompoundStmt>(parent);
        if (!block)
            return with({text.startOfPart(parent, node), text.endOf(node)}, "{ " + probe + "; ", " }");
        const auto* own = llvm::find(block->body(), node);
        const std::size_t at = own == block->body_begin() ? text.startOf(block) : text.endOf(*std::prev(own));
        // A pragma may end the line in front, so the probe goes behind that line's end.
        const std::size_t start = text.all().find_first_not_of(" \n", at);
        if (text.all()[start] != '#')
            return with({start, start}, probe + "; ", "");
        return with({at, at}, " " + probe + ";", "");
    }
    for (const Stmt* node : survey.nodes) {
        if (const auto* loop = dyn_cast<clang::DoStmt>(node); loop && isThere(loop->getWhileLoc()))
            return with(text.spanOf(loop->getCond()), probe + ", (", ")");
        if (const auto* block = dyn_cast<clang::CompoundStmt>(node); block && isThere(block->getRBracLoc()))
            return with({text.endOf(block) - 1, text.endOf(block) - 1}, probe + "; ", "");
    }
    for (const FunctionDecl* function : survey.functions)
        if (const auto* body = cast<clang::CompoundStmt>(function->getBody());
            isThere(function->getLocation()) || isThere(body->getLBracLoc()))
            return with({text.offsetOf(body->getLBracLoc()), text.offsetOf(body->getLBracLoc()) + 1}, "",
                        " " + probe + ";");
    throw Unsupported(
        fmt::format("no statement that '{}' can reach begins there; for one of several lines, give its first",
                    survey.kernel.getNameAsString()));
}

const Expr* watchedExpressionOf(const Survey& survey) {
    for (const Stmt* node : survey.nodes) {
        const auto* comma = dyn_cast<clang::BinaryOperator>(node);
        if (!comma || !comma->isCommaOp() ||
            !isa<clang::StringLiteral>(comma->getLHS()->IgnoreParenImpCasts()) ||
            survey.text.edited(survey.text.spanOf(comma->getLHS()), {}) != markOfWatched)
            continue;
        const Expr* value = comma->getRHS();
        if (builtinName(value->getType()).empty() && !value->getType()->isEnumeralType())
            throw Unsupported(
                fmt::format("it is no number or vector, but {}",
                            value->getType()->isPointerType()
                                ? "a pointer or an array"
                                : "of type " + describeType(survey.context, value->getType()).name));
        if (changesAnything(survey, value))
            throw Unsupported("it would change a variable or memory, or wait for other work-items");
        return value;
    }
    return nullptr;
}

} // namespace clscope::instrument
