#include "core/instrument/link.h"

#include "core/api/build_options.h"
#include "core/instrument/clang.h"

namespace clscope::instrument {
namespace {

using Tokens = std::vector<std::string_view>;

/// The unit's declarations, each as views into its text. Pragmas are left out.
std::vector<Tokens> declarationsOf(const std::string& text) {
    clang::LangOptions language;
    language.C99 = language.LineComment = true;
    clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
    std::vector<Tokens> declarations(1);
    int depth = 0;
    bool inPragma = false, inFunction = false;
    for (clang::Token token; !lexer.LexFromRawLexer(token);) {
        if (token.isAtStartOfLine())
            inPragma = token.is(clang::tok::hash);
        if (inPragma)
            continue;
        Tokens& current = declarations.back();
        if (token.is(clang::tok::l_brace) && depth == 0)
            inFunction = !current.empty() && current.back() == ")" && current.front() != "typedef" &&
                         std::ranges::find(current, "=") == current.end() &&
                         !(current.size() > 1 && current[1] == "__attribute__" && current[0] == "struct");
        current.emplace_back(lexer.getBufferLocation() - token.getLength(), token.getLength());
        depth += token.is(clang::tok::l_brace) - token.is(clang::tok::r_brace);
        if (depth == 0 && (token.is(clang::tok::semi) || (token.is(clang::tok::r_brace) && inFunction))) {
            declarations.emplace_back();
            inFunction = false;
        }
    }
    return declarations;
}

/// The name that a `static` declaration keeps to its unit, or nothing.
std::string_view privateNameOf(const Tokens& declaration) {
    int depth = 0;
    bool isStatic = false;
    for (std::size_t i = 0; i + 1 < declaration.size(); ++i) {
        const std::string_view token = declaration[i], next = declaration[i + 1];
        isStatic |= token == "static";
        depth += (token == "(") - (token == ")");
        if (depth == 0 && token != "__attribute__" &&
            (next == "(" || next == "[" || next == "=" || next == ";"))
            return isStatic ? token : "";
    }
    return {};
}

} // namespace

twin::Expanded link(const std::vector<twin::Expanded>& units) {
    for (const twin::Expanded& unit : units)
        if (!unit.problem.empty())
            throw Unsupported(unit.problem);
    if (units.size() == 1)
        return units.front();

    const auto hasSingleConstants = [](const twin::Expanded& unit) {
        return api::readBuildOptions(unit.driverOptions).hasSingleConstants;
    };
    if (std::ranges::any_of(units, hasSingleConstants) && !std::ranges::all_of(units, hasSingleConstants))
        throw Unsupported("only some of its parts were compiled with -cl-single-precision-constant");

    twin::Expanded joined;
    std::set<Tokens> seen;
    for (const twin::Expanded& unit : units) {
        const std::vector<Tokens> declarations = declarationsOf(unit.text);
        std::set<std::string_view> privateNames;
        for (const Tokens& declaration : declarations)
            privateNames.insert(privateNameOf(declaration));

        const char* copied = unit.text.data();
        for (const Tokens& declaration : declarations) {
            // A header that two units include would define its types and inline functions twice.
            const bool repeats = privateNameOf(declaration).empty() && !seen.insert(declaration).second;
            std::string_view previous;
            for (const std::string_view token : declaration) {
                const char* start = token.data();
                joined.text.append(copied, start);
                copied = start + token.size();
                if (!repeats)
                    joined.text += token;
                if (!repeats && privateNames.contains(token) && previous != "." && previous != "->")
                    joined.text += fmt::format("_unit{}", &unit - units.data());
                previous = token;
            }
        }
        joined.text.append(copied, unit.text.data() + unit.text.size());
        if (!unit.expression.empty()) {
            joined.expression = unit.expression;
            joined.expressionLine = joined.lines.size() + unit.expressionLine;
        }
        joined.lines.insert(joined.lines.end(), unit.lines.begin(), unit.lines.end());
        joined.lines.resize(std::ranges::count(joined.text, '\n'));
        if (joined.driverOptions.empty() || unit.standard > joined.standard) {
            joined.standard = unit.standard;
            joined.driverOptions = unit.driverOptions;
            joined.language = unit.language;
        }
    }
    return joined;
}

} // namespace clscope::instrument
