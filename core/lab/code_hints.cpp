#include "core/lab/code_hints.h"

#include "core/api/build_log.h"
#include "core/base/words.h"
#include "core/lab/experiment/expression.h"

#include <fmt/core.h>

#include <algorithm>

namespace clscope::lab {
namespace {

std::string commentsOf(const std::string& code) {
    std::string comments;
    for (std::size_t at = code.find('/'); at != std::string::npos; at = code.find('/', at + 1)) {
        if (code[at + 1] != '/' && code[at + 1] != '*')
            continue;
        const std::size_t end = std::min(code.size(), code.find(code[at + 1] == '/' ? "\n" : "*/", at + 2));
        comments.append(code, at, end - at).push_back('\n');
        at = end;
    }
    return comments;
}

/// What stands in the brackets of "WORD = (...)" or "WORD work size: {...}".
std::string bracketedAfter(const std::string& comments, std::string_view word) {
    const std::string lower = lowercase(comments);
    for (std::size_t at = lower.find(word); at != std::string::npos; at = lower.find(word, at + 1)) {
        const std::size_t start = lower.find_first_of("({[\n", at);
        const std::vector<std::string> between =
            split(lower.substr(at + word.size(), start - at - word.size()), " _-=:");
        const auto isFiller = [](const std::string& piece) {
            return std::ranges::count(split(",work,size,range,is"), piece) > 0;
        };
        if (start == std::string::npos || lower[start] == '\n' || !std::ranges::all_of(between, isFiller))
            continue;
        int depth = 0;
        for (std::size_t end = start; end < lower.size() && lower[end] != '\n'; ++end) {
            depth += std::ranges::count(std::string_view("({["), lower[end]) -
                     std::ranges::count(std::string_view(")}]"), lower[end]);
            if (depth == 0)
                return joined(splitExpressions(comments.substr(start + 1, end - start - 1)));
        }
    }
    return {};
}

/// The extents of "local float a[ROWS][COLUMNS]" in the order of a work size, if each is a name or a number.
std::string firstTileIn(const std::string& code) {
    for (std::size_t at = code.find("local "); at != std::string::npos; at = code.find("local ", at + 1)) {
        const std::string declaration = code.substr(at, code.find_first_of(",;)\n", at) - at);
        std::vector<std::string> extents = split(declaration, "[]");
        std::erase(extents, "");
        const auto isPlain = [](const std::string& extent) {
            return isIdentifier(extent) || parseCount(extent);
        };
        if (declaration.ends_with(']') && std::all_of(extents.begin() + 1, extents.end(), isPlain))
            return joined({extents.rbegin(), extents.rend() - 1});
    }
    return {};
}

/// Whether the variable that takes get_global_id(0) is named like a row.
bool rowsComeFirst(const std::string& code) {
    const std::size_t equals = code.rfind('=', code.find("get_global_id(0)"));
    const std::vector<std::string> words = split(trimmed(lowercase(code.substr(0, equals))), " \t\n,(");
    return !words.empty() && (words.back().find("row") != std::string::npos || words.back() == "i" ||
                              words.back() == "m" || words.back() == "r");
}

} // namespace

StatedSizes sizesStatedIn(const std::string& code) {
    const std::string comments = commentsOf(code);
    StatedSizes stated{bracketedAfter(comments, "global"), bracketedAfter(comments, "local"),
                       firstTileIn(code)};
    if (stated.local.empty() && code.find("block_size_x") != std::string::npos) // Kernel Tuner's convention.
        stated.local =
            code.find("block_size_y") != std::string::npos ? "block_size_x, block_size_y" : "block_size_x";
    return stated;
}

std::size_t dimensionsOf(const std::string& code, const KernelSignature& kernel) {
    const auto takes = [&](Parameter::Kind kind) {
        return std::ranges::count(kernel.parameters, kind, &Parameter::kind) > 0;
    };
    if (takes(Parameter::Kind::Image3D) || code.find("_id(2)") != std::string::npos)
        return 3;
    return takes(Parameter::Kind::Image2D) || code.find("_id(1)") != std::string::npos ? 2 : 1;
}

std::optional<MatrixProduct> matrixProductOf(const std::string& code, const KernelSignature& kernel) {
    std::array<std::string, 3> sizes; // M, N and K as the kernel spells them.
    std::vector<const Parameter*> buffers;
    for (const Parameter& parameter : kernel.parameters) {
        const std::size_t which = parameter.name.size() == 1
                                      ? std::string_view("mnk").find(lowercase(parameter.name))
                                      : sizes.size();
        if (parameter.takesBuffer())
            buffers.push_back(&parameter);
        else if (which < sizes.size() && parameter.kind == Parameter::Kind::Value)
            sizes[which] = parameter.name;
    }
    if (buffers.size() != 3 || std::ranges::count(sizes, "") > 0)
        return std::nullopt;
    if (buffers[0]->writable && !buffers[2]->writable) // The result comes first.
        std::ranges::rotate(buffers, buffers.begin() + 1);
    const auto& [m, n, k] = sizes;
    MatrixProduct product{{{buffers[0]->name, joined({m, k})},
                           {buffers[1]->name, joined({k, n})},
                           {buffers[2]->name, joined({m, n})}},
                          rowsComeFirst(code) ? joined({m, n}) : joined({n, m}),
                          fmt::format("2 * {} * {} * {}", m, n, k)};
    if (dimensionsOf(code, kernel) == 1)
        product.global = fmt::format("{} * {}", m, n);
    return product;
}

Pairs missingDefinesIn(const std::string& log) {
    Pairs defines;
    for (const api::Diagnostic& diagnostic : api::parseBuildLog(log)) {
        const bool isType = diagnostic.message.starts_with("unknown type name");
        const std::vector<std::string> pieces = split(diagnostic.message, "'");
        if ((!isType && !diagnostic.message.starts_with("use of undeclared identifier")) || pieces.size() < 2)
            continue;
        const std::string& name = pieces[1];
        const std::string lower = lowercase(name);
        const auto mentions = [&](const std::string& part) { return lower.find(part) != std::string::npos; };
        const bool inCapitals =
            std::ranges::none_of(name, [](unsigned char letter) { return std::islower(letter); });
        const bool ofKernelTuner = name.starts_with("block_size_") || name.starts_with("tile_size_");
        if (!isIdentifier(name) || !(inCapitals || ofKernelTuner) || name.starts_with("CL") ||
            valueOf(defines, name))
            continue;
        if (name.starts_with("tile_size_")) { // There it counts a work-item's values.
            defines.emplace_back(name, "1");
            continue;
        }
        const bool isTile = std::ranges::any_of(split("ts,bs,tile,block,group,local,wg,size,dim"), mentions);
        const char* number = isTile ? "16" : "4";
        defines.emplace_back(name, isType ? "float" : number);
    }
    std::ranges::sort(defines);
    return defines;
}

std::string valuesAround(const std::string& value) {
    const std::uint64_t own = parseCount(value).value_or(0);
    if (own == 0)
        return value == "0" ? "0, 1" : value;
    std::vector<std::string> values;
    for (const std::uint64_t quarters : {1, 2, 4, 8, 16})
        if (own * quarters % 4 == 0)
            values.push_back(std::to_string(own * quarters / 4));
    return joined(values);
}

} // namespace clscope::lab
