#include "core/lab/code_hints.h"

#include "core/api/build_log.h"
#include "core/base/words.h"
#include "core/lab/experiment/build_options.h"
#include "core/lab/experiment/expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace clscope::lab {
namespace {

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

/// The variables of a kernel and of the functions that it reaches.
std::vector<const twin::Variable*> variablesOf(const Program& program, const KernelSignature& kernel) {
    std::vector<const twin::Variable*> variables;
    const twin::KernelFacts* facts = program.facts.kernel(kernel.name);
    for (const twin::FunctionFacts& function : program.facts.functions)
        if (facts && std::ranges::count(facts->functions, function.name) > 0)
            for (const twin::Variable& variable : function.variables)
                variables.push_back(&variable);
    return variables;
}

/// An array's extents as its line spells them, since a macro's name goes on fitting when its value changes.
/// Empty unless each is a name or a number.
std::vector<std::string> plainExtentsOf(const twin::Variable& array) {
    std::vector<std::string> extents;
    const std::vector<std::string> pieces = split(array.line.text, "[]");
    const auto name = std::ranges::find_if(pieces, [&](const std::string& piece) {
        return !piece.empty() && split(piece, " \t,*").back() == array.name;
    });
    for (auto at = name; pieces.end() - at > 1 && extents.size() < array.extents.size(); at += 2)
        if (isIdentifier(at[1]) || parseCount(at[1]))
            extents.push_back(at[1]);
        else
            return {};
    return extents.size() == array.extents.size() ? extents : std::vector<std::string>();
}

/// Whether the variable that takes get_global_id(0) is named like a row.
bool rowsComeFirst(const Program& program, const KernelSignature& kernel) {
    const std::vector<const twin::Variable*> variables = variablesOf(program, kernel);
    const auto first = std::ranges::find(variables, 1, &twin::Variable::globalIds);
    const std::string name = first == variables.end() ? "" : lowercase((*first)->name);
    return name.find("row") != std::string::npos || name == "i" || name == "m" || name == "r";
}

} // namespace

StatedSizes sizesStatedIn(const Program& program, const std::string& options) {
    const std::string& comments = program.source.comments;
    StatedSizes stated{bracketedAfter(comments, "global"), bracketedAfter(comments, "local")};
    if (const Pairs defines = definesOf(options);
        stated.local.empty() && valueOf(defines, "block_size_x")) // Kernel Tuner's convention.
        stated.local = valueOf(defines, "block_size_y") ? "block_size_x, block_size_y" : "block_size_x";
    if (program.kernels.empty())
        return stated;
    for (const twin::Variable* variable : variablesOf(program, program.kernels.front())) {
        if (variable->space == twin::Space::Local && stated.tile.empty()) {
            const std::vector<std::string> extents = plainExtentsOf(*variable);
            stated.tile = joined({extents.rbegin(), extents.rend()});
        }
    }
    return stated;
}

std::size_t dimensionsOf(const Program& program, const KernelSignature& kernel) {
    const twin::KernelFacts* facts = program.facts.kernel(kernel.name);
    std::size_t dimensions = std::max(1U, facts ? facts->dimensions : 0);
    for (const Parameter& parameter : kernel.parameters)
        dimensions = std::max(dimensions, parameter.imageAxes());
    return dimensions;
}

std::optional<MatrixProduct> matrixProductOf(const Program& program, const KernelSignature& kernel) {
    std::array<std::string, 3> sizes; // M, N and K as the kernel spells them.
    std::vector<const Parameter*> buffers;
    for (const Parameter& parameter : kernel.parameters) {
        const std::size_t which = parameter.name.size() == 1
                                      ? std::string_view("mnk").find(lowercase(parameter.name))
                                      : sizes.size();
        if (parameter.takesBuffer())
            buffers.push_back(&parameter);
        else if (which < sizes.size() && parameter.kind() == Parameter::Kind::Value)
            sizes[which] = parameter.name;
    }
    if (buffers.size() != 3 || std::ranges::count(sizes, "") > 0)
        return std::nullopt;
    if (buffers[0]->isWritable() && !buffers[2]->isWritable()) // The result comes first.
        std::ranges::rotate(buffers, buffers.begin() + 1);
    const auto& [m, n, k] = sizes;
    MatrixProduct product{{{buffers[0]->name, joined({m, k})},
                           {buffers[1]->name, joined({k, n})},
                           {buffers[2]->name, joined({m, n})}},
                          rowsComeFirst(program, kernel) ? joined({m, n}) : joined({n, m}),
                          fmt::format("2 * {} * {} * {}", m, n, k)};
    if (dimensionsOf(program, kernel) == 1)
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

Pairs tunableDefinesOf(const Program& program, const std::string& options) {
    Pairs defines = definesOf(options);
    if (!program.source.text.empty()) {
        const Pairs given = std::exchange(defines, {});
        for (const twin::Setting& setting : program.source.settings)
            if (const std::string* value = valueOf(given, setting.name); value || setting.isDefault)
                defines.emplace_back(setting.name, value ? *value : setting.value);
    }
    std::erase_if(defines, [](const auto& define) { return !parseCount(define.second); });
    return defines;
}

std::string localSizeFollowing(const Pairs& defines, const std::string& local) {
    std::vector<std::string> sizes = splitExpressions(local);
    bool follows = false;
    for (std::string& size : sizes)
        if (size != "1" && std::ranges::count(defines, size, &Pairs::value_type::second) == 1) {
            size = std::ranges::find(defines, size, &Pairs::value_type::second)->first;
            follows = true;
        }
    return follows ? joined(sizes, ",") : "";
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
