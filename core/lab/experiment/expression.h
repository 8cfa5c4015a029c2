#pragma once

#include "core/lab/experiment/experiment.h"

#include <map>
#include <memory>
#include <set>

/// Integer arithmetic as in C, over names that an experiment defines. Every function throws Error.
namespace clscope::lab {

bool isIdentifier(std::string_view text);

/// The items of "N, min(M, 64)", "480x640" or "M x K".
std::vector<std::string> splitExpressions(std::string_view text);

/// Names with their definitions, which may be expressions themselves. One thread may use it at a time.
class Scope {
public:
    /// Of two definitions of a name, the first holds.
    explicit Scope(const Pairs& definitions = {});
    Scope(Scope&&) noexcept;
    ~Scope();

    void define(const std::string& name, const std::string& text) { m_definitions[name] = text; }
    bool defines(const std::string& name) const { return m_definitions.contains(name); }

    /// Not finite after a division by zero.
    double valueOf(const std::string& expression) const { return evaluate(expression, 0); }
    /// Refuses a value that is no whole number from `least`.
    std::uint64_t countOf(const std::string& expression, std::uint64_t least) const;
    /// The counts of a list of expressions, which may also be written "MxK".
    std::vector<std::uint64_t> countsOf(const std::string& list, std::uint64_t least) const;
    /// The names that an expression uses, itself or through their definitions.
    std::set<std::string> namesBehind(const std::string& expression) const;

private:
    struct Compiled;

    Compiled& compiled(const std::string& expression) const;
    double evaluate(const std::string& expression, int depth) const;
    const std::string& definitionOf(const std::string& name) const;

    std::map<std::string, std::string> m_definitions;
    mutable std::map<std::string, std::unique_ptr<Compiled>> m_compiled;
};

} // namespace clscope::lab
