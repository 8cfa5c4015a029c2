#pragma once

#include "core/findings/rules.h"
#include "core/session/description.h"

#include <span>
#include <string_view>

namespace clscope::findings {

/// The findings that a project accepts. docs/reference/commands.md describes the file.
class Suppressions {
public:
    /// Adds the lines of a file. Throws Error, which names `fileName` and the line.
    void add(std::string_view text, std::string_view fileName);

    /// `kernel` is empty for a finding that is not about one.
    bool hides(Rule rule, const std::string& kernel, std::span<const session::Frame> frames) const;
    /// Only a line that names the kernel, or the kind of this gap, accepts that it was not checked.
    bool acceptsUnchecked(const std::string& kernel, std::span<const session::Frame> frames) const;
    /// The lines that fit a stack, whatever their rule.
    std::vector<std::size_t> linesMatching(std::span<const session::Frame> frames) const;

    /// Shell patterns. An empty one fits anything.
    struct Line {
        std::string rule;
        std::string function;
        std::string library;
        std::string file;
        std::string kernel;
    };

private:
    std::vector<Line> m_lines;
};

} // namespace clscope::findings
