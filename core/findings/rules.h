#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace clscope::findings {

enum class Rule : std::uint8_t {
#define CL_RULE(rule, ...) rule,
#include "core/findings/rules.inc"
};

enum class Severity : std::uint8_t { Note, Warning, Error };

/// What a session must be recorded with for a rule to see anything. coverage.cpp has the words for each.
enum class Needs : std::uint8_t { Nothing, Sanitize, CheckKernels, Contents, ProfileKernels };

struct RuleTraits {
    Rule rule;
    std::string_view name;
    Needs needs;
};

inline constexpr std::array ruleTable{
#define CL_RULE(rule, name, needs, find) RuleTraits{Rule::rule, name, Needs::needs},
#include "core/findings/rules.inc"
};

/// "use-after-release"
constexpr std::string_view nameOf(Rule rule) {
    return ruleTable[static_cast<std::size_t>(rule)].name;
}

constexpr std::string_view nameOf(Severity severity) {
    return std::array<std::string_view, 3>{"note", "warning", "error"}[static_cast<std::size_t>(severity)];
}

constexpr std::optional<Rule> ruleNamed(std::string_view name) {
    for (const RuleTraits& traits : ruleTable)
        if (traits.name == name)
            return traits.rule;
    return {};
}

} // namespace clscope::findings
