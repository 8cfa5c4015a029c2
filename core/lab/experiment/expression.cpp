#include "core/lab/experiment/expression.h"

#include "core/base/error.h"
#include "core/base/words.h"
#include "core/data/c_syntax.h"

#include <fmt/core.h>
#include <muParser.h>

#include <algorithm>
#include <cmath>

namespace clscope::lab {
namespace {

constexpr int maxDefinitionDepth = 8;
constexpr double largestExactCount = 0x1p53;

bool isWhole(double value) {
    return value == std::trunc(value);
}

void defineLanguage(mu::Parser& parser) {
    using enum data::Precedence;
    data::defineSyntaxOfC(
        parser, {{"or", Or, [](double a, double b) -> double { return a != 0 || b != 0; }},
                 {"and", And, [](double a, double b) -> double { return a != 0 && b != 0; }},
                 {"<<", Shift, [](double a, double b) { return a * std::exp2(b); }},
                 {">>", Shift, [](double a, double b) { return std::floor(a / std::exp2(b)); }},
                 {"/", Product,
                  [](double a, double b) { return isWhole(a) && isWhole(b) ? std::trunc(a / b) : a / b; }}});
    parser.ClearFun();
    parser.DefineFun("min", +[](double a, double b) { return std::min(a, b); });
    parser.DefineFun("max", +[](double a, double b) { return std::max(a, b); });
    parser.DefineFun("ceil_div", +[](double a, double b) { return std::ceil(a / b); });
    parser.DefineFun("round_up", +[](double a, double b) { return std::ceil(a / b) * b; });
    parser.DefineFun("log2", +[](double a) { return std::log2(a); });
}

std::string withSizesOfTypes(std::string text) {
    constexpr std::string_view opening = "sizeof(";
    for (std::size_t at = text.find(opening); at != std::string::npos; at = text.find(opening, at)) {
        const std::size_t start = at + opening.size();
        const std::size_t end = text.find(')', start);
        const std::optional<data::ElementType> type = data::parseElementType(text.substr(start, end - start));
        if (!type || end == std::string::npos)
            throw Error("sizeof takes a built-in type, like float4");
        text.replace(at, end + 1 - at, std::to_string(type->bytes()));
    }
    return text;
}

} // namespace

bool isIdentifier(std::string_view text) {
    return !text.empty() && !std::isdigit(static_cast<unsigned char>(text[0])) &&
           std::ranges::all_of(text, data::isNameLetter);
}

std::vector<std::string> splitExpressions(std::string_view text) {
    if (text.find_first_not_of("0123456789xX ") == std::string_view::npos &&
        text.find_first_of("0123456789") != std::string_view::npos)
        return split(text, "xX");
    std::string marked(trimmed(text));
    int depth = 0;
    for (std::size_t at = 0; at < marked.size(); ++at) {
        depth += (marked[at] == '(') - (marked[at] == ')');
        const bool times = at > 0 && marked.compare(at - 1, 3, " x ") == 0 && at + 2 < marked.size() &&
                           std::isalnum(static_cast<unsigned char>(marked[at + 2]));
        if (depth == 0 && (marked[at] == ',' || times))
            marked[at] = '\x1f';
    }
    return split(marked, "\x1f");
}

struct Scope::Compiled {
    mu::Parser parser;
    std::map<std::string, double> variables;
};

Scope::Scope(const Pairs& definitions) : m_definitions(definitions.begin(), definitions.end()) {}

Scope::Scope(Scope&&) noexcept = default;

Scope::~Scope() = default;

Scope::Compiled& Scope::compiled(const std::string& expression) const {
    if (const auto known = m_compiled.find(expression); known != m_compiled.end())
        return *known->second;
    auto made = std::make_unique<Compiled>();
    try {
        defineLanguage(made->parser);
        made->parser.SetExpr(withSizesOfTypes(expression));
        for (const auto& [name, unset] : mu::varmap_type(made->parser.GetUsedVar()))
            made->parser.DefineVar(name, &made->variables[name]);
        made->parser.Eval();
    } catch (const mu::ParserError& error) {
        const std::string_view token = trimmed(error.GetToken());
        throw Error(fmt::format("{} is not a number or an expression{}", excerpt(expression),
                                token.empty() ? "" : ": " + excerpt(token) + " is out of place"));
    }
    if (made->parser.GetNumResults() != 1)
        throw Error(excerpt(expression) + " must be one value, not a list");
    return *(m_compiled[expression] = std::move(made));
}

const std::string& Scope::definitionOf(const std::string& name) const {
    if (const auto found = m_definitions.find(name); found != m_definitions.end())
        return found->second;
    std::vector<std::string> names;
    names.reserve(m_definitions.size());
    for (const auto& [known, text] : m_definitions)
        names.push_back(known);
    throw Error(fmt::format("{} is not a number, a scalar argument or a -D value{}", excerpt(name),
                            names.empty() ? "" : "; there are " + joined(names)));
}

double Scope::evaluate(const std::string& expression, int depth) const {
    if (const std::optional<data::Number> number = data::parseNumber(expression))
        return static_cast<double>(*number);
    if (depth > maxDefinitionDepth)
        throw Error(excerpt(expression) + " is defined in terms of itself");
    Compiled& known = compiled(expression);
    for (auto& [name, value] : known.variables)
        value = evaluate(definitionOf(name), depth + 1);
    return known.parser.Eval();
}

std::uint64_t Scope::countOf(const std::string& expression, std::uint64_t least) const {
    if (const std::optional<std::uint64_t> count = parseCount(expression); count && *count >= least)
        return *count;
    const double value = valueOf(expression);
    if (value >= static_cast<double>(least) && value <= largestExactCount && isWhole(value))
        return static_cast<std::uint64_t>(value);
    if (data::parseNumber(expression))
        throw Error(fmt::format("{} is not a whole number from {}", excerpt(expression), least));
    if (!std::isfinite(value))
        throw Error(excerpt(expression) + " divides by zero");
    throw Error(fmt::format("{} comes to {}, not a whole number from {}", excerpt(expression), value, least));
}

std::vector<std::uint64_t> Scope::countsOf(const std::string& list, std::uint64_t least) const {
    std::vector<std::string> items = splitExpressions(list);
    const auto isKnown = [this](const std::string& item) { return defines(item) || parseCount(item); };
    if (items.size() == 1 && !isKnown(items[0]) && std::ranges::all_of(split(list, "x"), isKnown))
        items = split(list, "x");
    std::vector<std::uint64_t> counts;
    counts.reserve(items.size());
    for (const std::string& item : items)
        counts.push_back(countOf(item, least));
    return counts;
}

std::set<std::string> Scope::namesBehind(const std::string& expression) const {
    std::set<std::string> names;
    for (std::vector<std::string> waiting{expression}; !waiting.empty();) {
        const std::string text = std::move(waiting.back());
        waiting.pop_back();
        if (data::parseNumber(text))
            continue;
        for (const auto& [name, value] : compiled(text).variables)
            if (names.insert(name).second)
                waiting.push_back(definitionOf(name));
    }
    return names;
}

} // namespace clscope::lab
