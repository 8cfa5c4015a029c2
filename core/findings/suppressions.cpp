#include "core/findings/suppressions.h"

#include "core/base/error.h"
#include "core/base/words.h"
#include "core/findings/finding.h"

#include <fmt/core.h>

#include <algorithm>
#include <fnmatch.h>
#include <sstream>

namespace clscope::findings {
namespace {

using session::Frame;
using Line = Suppressions::Line;

bool fits(const std::string& pattern, const std::string& text) {
    return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

/// The whole path, or what follows any slash in it.
bool fitsPath(const std::string& pattern, const std::string& path) {
    return !path.empty() && (fits(pattern, path) || fits("*/" + pattern, path));
}

/// With or without a C++ function's parameters, and its namespace, class or package.
bool fitsFunction(const std::string& pattern, const std::string& function) {
    return std::ranges::any_of(
        std::array{function, function.substr(0, function.rfind('('))}, [&](const auto& name) {
            return !name.empty() && (fits(pattern, name) || fits("*[:.]" + pattern, name));
        });
}

/// A shared library with or without its ".so.1", or the folder of a Python or Java package.
bool fitsLibrary(const std::string& pattern, const Frame& frame) {
    if (frame.language == session::Language::Native)
        return fitsPath(pattern, frame.module) || fitsPath(pattern + ".*", frame.module) ||
               fitsPath("lib" + pattern + ".*", frame.module);
    std::string folder = pattern;
    std::ranges::replace(folder, '.', '/');
    return fitsPath(folder + "/*", frame.file);
}

bool fitsStack(const Line& line, std::span<const Frame> frames) {
    const auto somewhere = [&](const std::string& pattern, auto test) {
        return pattern.empty() || std::ranges::any_of(frames, test);
    };
    return somewhere(line.function,
                     [&](const Frame& f) { return fitsFunction(line.function, f.function); }) &&
           somewhere(line.library, [&](const Frame& f) { return fitsLibrary(line.library, f); }) &&
           somewhere(line.file, [&](const Frame& f) { return fitsPath(line.file, f.file); });
}

bool fitsKernel(const Line& line, const std::string& kernel) {
    return line.kernel.empty() || (!kernel.empty() && fits(line.kernel, kernel));
}

std::string* fieldOf(Line& line, const std::string& key) {
    return key == "rule"       ? &line.rule
           : key == "function" ? &line.function
           : key == "library"  ? &line.library
           : key == "file"     ? &line.file
           : key == "kernel"   ? &line.kernel
                               : nullptr;
}

/// Splits at blanks, commas and semicolons. A ':' or '=' after a key is a word's end too.
std::optional<Line> parseLine(std::string text) {
    std::ranges::replace_if(text, [](char letter) { return letter == ',' || letter == ';'; }, ' ');
    std::istringstream words(text.substr(0, text.find('#')));
    std::optional<Line> line;
    for (std::string word; words >> word;) {
        const std::size_t keyEnd = std::min(word.find_first_of(":="), word.size());
        const std::string key = lowercase(word.substr(0, keyEnd));
        std::string* field = fieldOf(line ? *line : line.emplace(), key);
        if (!field)
            throw Error(fmt::format("'{}' is none of rule:, function:, library:, file: and kernel:", word));
        if (!field->empty())
            throw Error(fmt::format("{}: is there twice; give each a line of its own", key));
        for (word.erase(0, keyEnd); field->empty();) {
            *field = word.substr(std::min(word.find_first_not_of(":="), word.size()));
            if (field->empty() && !(words >> word))
                throw Error(fmt::format("{}: has no pattern after it", key));
        }
    }
    return line;
}

void checkRule(const std::string& pattern) {
    if (pattern != uncheckedKernelGap && std::ranges::none_of(ruleTable, [&](const RuleTraits& rule) {
            return fits(pattern, std::string(rule.name));
        }))
        throw Error(
            fmt::format("there is no rule '{}'; reports give a finding's rule in square brackets", pattern));
}

} // namespace

void Suppressions::add(std::string_view text, std::string_view fileName) {
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    std::string plain(text.substr(text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0));
    if (plain.find('\n') == std::string::npos)
        std::ranges::replace(plain, '\r', '\n');
    std::istringstream lines(plain);
    int number = 0;
    try {
        for (std::string written; ++number, std::getline(lines, written);) {
            if (written.find('\0') != std::string::npos)
                throw Error("this is not UTF-8 text");
            if (std::optional<Line> line = parseLine(written)) {
                line->rule = line->rule.empty() ? "*" : lowercase(line->rule);
                checkRule(line->rule);
                m_lines.push_back(std::move(*line));
            }
        }
    } catch (const Error& error) {
        throw Error(fmt::format("{}:{}: {}", fileName, number, error.what()));
    }
}

bool Suppressions::hides(Rule rule, const std::string& kernel, std::span<const Frame> frames) const {
    return std::ranges::any_of(m_lines, [&](const Line& line) {
        return fits(line.rule, std::string(nameOf(rule))) && fitsKernel(line, kernel) &&
               fitsStack(line, frames);
    });
}

bool Suppressions::acceptsUnchecked(const std::string& kernel, std::span<const Frame> frames) const {
    return std::ranges::any_of(m_lines, [&](const Line& line) {
        return (line.rule == uncheckedKernelGap || (line.rule == "*" && !line.kernel.empty())) &&
               fitsKernel(line, kernel) && fitsStack(line, frames);
    });
}

std::vector<std::size_t> Suppressions::linesMatching(std::span<const Frame> frames) const {
    std::vector<std::size_t> matching;
    for (std::size_t i = 0; i < m_lines.size(); ++i)
        if (fitsStack(m_lines[i], frames))
            matching.push_back(i);
    return matching;
}

} // namespace clscope::findings
