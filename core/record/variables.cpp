#include "core/record/variables.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/session/text_hash.h"

#include <algorithm>
#include <chrono>
#include <ranges>
#include <sstream>

namespace clscope::record {

namespace {

using Tokens = std::vector<std::string_view>;

bool isNameLetter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

bool isName(std::string_view token) {
    return isNameLetter(token.front()) && std::isdigit(static_cast<unsigned char>(token.front())) == 0;
}

/// Names, numbers and single signs, up to the first comment, or the quote that opens the first string.
Tokens tokensOf(std::string_view line) {
    Tokens tokens;
    while (!line.empty() && !line.starts_with("//") && !line.starts_with("/*") && line.front() != '#') {
        const auto length = static_cast<std::size_t>(
            std::max<std::ptrdiff_t>(std::ranges::find_if_not(line, isNameLetter) - line.begin(), 1));
        if (std::isspace(static_cast<unsigned char>(line.front())) == 0)
            tokens.push_back(line.substr(0, length));
        line.remove_prefix(line.find_first_of("\"'") == 0 ? line.size() : length);
    }
    return tokens;
}

/// The name that ends the tokens before `end`, past any subscripts: "grids" of `this->grids[i + 1]`.
std::string_view nameBefore(const Tokens& tokens, std::size_t end) {
    for (int depth = 0; end > 0; --end) {
        const std::string_view token = tokens[end - 1];
        if (depth == 0 && token != "]")
            return isName(token) ? token : "";
        depth += token == "]" ? 1 : token == "[" ? -1 : 0;
    }
    return {};
}

/// The positions of the assignments outside all brackets. A line with several says nothing certain.
std::vector<std::size_t> assignmentsIn(const Tokens& tokens) {
    std::vector<std::size_t> found;
    int depth = 0;
    for (std::size_t i = 1; i < tokens.size(); ++i) {
        depth += tokens[i] == "(" || tokens[i] == "[" ? 1 : tokens[i] == ")" || tokens[i] == "]" ? -1 : 0;
        if (depth == 0 && tokens[i] == "=" && (isName(tokens[i - 1]) || tokens[i - 1] == "]") &&
            (i + 1 == tokens.size() || tokens[i + 1] != "="))
            found.push_back(i);
    }
    return found;
}

std::string_view variableIn(const Tokens& tokens) {
    if (tokens.empty())
        return {};
    if (tokens.front() == "return")
        return session::Frame::returned;
    if (const std::vector<std::size_t> signs = assignmentsIn(tokens); !signs.empty()) {
        const Tokens target(tokens.begin(), tokens.begin() + static_cast<std::ptrdiff_t>(signs[0]));
        if (signs.size() > 1 || std::ranges::count(target, ",") > 0)
            return {};
        const auto annotation = std::ranges::find(target, ":"); // Python's `grid: cl.Buffer = ...`
        const bool annotated =
            annotation != target.end() && annotation + 1 != target.end() && annotation[1] != ":";
        return nameBefore(target, annotated ? annotation - target.begin() : target.size());
    }
    // A declaration in C++ has a type and then a name before its first bracket.
    const auto bracket =
        std::ranges::find_if(tokens, [](std::string_view token) { return token == "(" || token == "{"; });
    const bool declares = bracket != tokens.end() && bracket - tokens.begin() >= 2 && isName(bracket[-1]) &&
                          ((isName(bracket[-2]) && bracket[-2] != "new" && bracket[-2] != "else") ||
                           (bracket[-2] == ">" && std::ranges::count(tokens, "<") > 0));
    // `Buffer make() { return Buffer(...); }` on one line.
    if (std::ranges::count(tokens, "return") > 0)
        return session::Frame::returned;
    return declares ? bracket[-1] : "";
}

/// Whether the function that `lines` continue ends by returning the variable, as helpers that create do.
bool isReturned(std::span<const std::string> lines, std::string_view variable, std::size_t indent) {
    constexpr std::size_t furthest = 40;
    for (const std::string& line : lines.first(std::min(lines.size(), furthest))) {
        const Tokens tokens = tokensOf(line);
        if (tokens.empty())
            continue;
        if (tokens[0] == "return" && tokens.size() >= 2 && tokens[1] == variable)
            return tokens.size() == 2 || tokens[2] == ";";
        if (line.find_first_not_of(" \t") < indent)
            break;
    }
    return false;
}

/// Whether the statement that begins on a line has the name in it, other than to ask for a container's size.
bool isNamedAt(std::span<const std::string> lines, int line, std::string_view name) {
    constexpr std::size_t mostLines = 8;
    for (const std::string& text : lines | std::views::drop(line - 1) | std::views::take(mostLines)) {
        const Tokens tokens = tokensOf(text);
        for (std::size_t i = 0; i < tokens.size(); ++i)
            if (tokens[i] == name && !(i + 2 < tokens.size() && tokens[i + 2] == "size"))
                return true;
        if (std::ranges::count(tokens, ";") > 0)
            break;
    }
    return false;
}

} // namespace

std::string variableOnLine(std::span<const std::string> lines, int line) {
    constexpr std::size_t longestName = 40;
    if (line < 1 || line > std::ssize(lines))
        return {};
    std::size_t first = line - 1;
    if (const Tokens above = first > 0 ? tokensOf(lines[first - 1]) : Tokens();
        !above.empty() && above.back() == "=")
        --first;
    const std::string_view variable = variableIn(tokensOf(lines[first]));
    if (variable.empty() || variable.size() > longestName)
        return {};
    return std::string(isReturned(lines.subspan(line), variable, lines[first].find_first_not_of(" \t"))
                           ? session::Frame::returned
                           : variable);
}

const Variables::File& Variables::fileAt(const std::string& path) {
    constexpr std::uint64_t largest = 4 << 20;
    const auto [entry, isNew] = m_files.try_emplace(path);
    File& file = entry->second;
    if (!isNew)
        return file;
    try {
        std::istringstream text(readFile(path, largest));
        std::error_code ignored;
        file.hash = session::hashOfText(text.view());
        file.writtenAt = std::filesystem::last_write_time(path, ignored);
        for (std::string line; std::getline(text, line);)
            file.lines.push_back(std::move(line));
    } catch (const Error&) {
        return file; // Most libraries come without their source.
    }
    return file;
}

bool Variables::isNewerThanItsCode(const File& file, const session::Frame& frame) const {
    using namespace std::chrono;
    if (file.hash == 0)
        return false;
    if (frame.language != session::Language::Native)
        return file.writtenAt > m_startOfRun && file.writtenAt <= file_clock::now();
    // A copy of a folder writes its files in any order, and reproducible builds give theirs a date long past.
    constexpr seconds timeOfACopy(2);
    constexpr sys_days earliestTrueDate = 2001y / January / 1;
    std::error_code error;
    const auto builtAt = std::filesystem::last_write_time(frame.module, error);
    return !error && file_clock::to_sys(builtAt) > earliestTrueDate && file.writtenAt > builtAt + timeOfACopy;
}

void Variables::addTo(std::vector<session::Frame>& frames) {
    for (session::Frame& frame : frames) {
        if (frame.line <= 0 || frame.file.starts_with("/usr/include/") || frame.file.starts_with("/usr/lib/"))
            continue;
        const File& file = fileAt(frame.file);
        frame.fileHash = file.hash;
        frame.fileWasNewer = isNewerThanItsCode(file, frame);
        const auto [known, isNew] = m_variables.try_emplace({frame.file, frame.line});
        if (isNew)
            known->second = variableOnLine(file.lines, frame.line);
        frame.variable = known->second;
        if (!file.lines.empty())
            std::erase_if(frame.structs, [&](const session::HostStruct& each) {
                return !each.variable.empty() && !isNamedAt(file.lines, frame.line, each.variable);
            });
    }
}

} // namespace clscope::record
