#include "core/api/build_log.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

namespace clscope::api {
namespace {

using Severity = Diagnostic::Severity;

std::string_view withoutBlanks(std::string_view text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
    return text.substr(0, text.find_last_not_of(std::string_view(" \t\r\0", 4)) + 1);
}

/// Removes a leading "error:" or the like.
std::optional<Severity> takeSeverity(std::string_view& text) {
    constexpr std::array<std::pair<std::string_view, Severity>, 6> labels{{{"error:", Severity::Error},
                                                                           {"Error:", Severity::Error},
                                                                           {"fatal error:", Severity::Error},
                                                                           {"warning:", Severity::Warning},
                                                                           {"Warning:", Severity::Warning},
                                                                           {"note:", Severity::Note}}};
    for (const auto& [label, severity] : labels) {
        if (text.starts_with(label)) {
            text = withoutBlanks(text.substr(label.size()));
            return severity;
        }
    }
    return std::nullopt;
}

/// Removes a leading ":12".
int takeNumber(std::string_view& text) {
    int number = 0;
    if (!text.starts_with(':'))
        return 0;
    const auto [end, problem] = std::from_chars(text.data() + 1, text.data() + text.size(), number);
    if (problem != std::errc() || number <= 0)
        return 0;
    text.remove_prefix(end - text.data());
    return number;
}

/// Removes a leading "FILE:LINE:COLUMN:", in which the file's name may hold colons of its own.
void takePlace(std::string_view& text, Diagnostic& diagnostic) {
    // A place ends at the first ": ", so a message that quotes one is not mistaken for it.
    const std::size_t placeEnd = text.find(": ");
    if (placeEnd == std::string_view::npos)
        return;
    for (std::size_t colon = text.find(':'); colon < placeEnd; colon = text.find(':', colon + 1)) {
        std::string_view rest = text.substr(colon);
        const int line = takeNumber(rest);
        const int column = takeNumber(rest);
        // Inside a macro, PoCL adds the place of its definition.
        if (line == 0 || !(rest.starts_with(": ") || rest.starts_with(" <Spelling=")))
            continue;
        diagnostic.file = text.substr(0, colon);
        diagnostic.line = line;
        diagnostic.column = column;
        text = withoutBlanks(text.substr(placeEnd + 1));
        return;
    }
}

std::optional<Diagnostic> parseLogLine(std::string_view text) {
    Diagnostic diagnostic;
    std::optional<Severity> severity = takeSeverity(text); // PoCL puts it first, the others after the place.
    takePlace(text, diagnostic);
    if (!severity)
        severity = takeSeverity(text);
    if (!severity)
        return std::nullopt;
    diagnostic.severity = *severity;
    diagnostic.message = text;
    return diagnostic;
}

} // namespace

bool Diagnostic::inProgramSource() const {
    const std::string_view name = std::string_view(file).substr(file.find_last_of("/\\") + 1);
    const bool numbered = name.find_first_not_of("0123456789") == std::string_view::npos;
    return line > 0 &&
           (numbered || name == "input.cl" || name == "<kernel>" || name == "<source>" || name == "<stdin>" ||
            name == "CompileSource" || name == "BC-src-code" || name.starts_with("tempfile"));
}

std::vector<Diagnostic> parseBuildLog(std::string_view log) {
    std::vector<Diagnostic> diagnostics;
    while (!log.empty()) {
        const std::string_view line = log.substr(0, log.find('\n'));
        log.remove_prefix(std::min(log.size(), line.size() + 1));
        if (std::optional<Diagnostic> diagnostic = parseLogLine(line))
            diagnostics.push_back(std::move(*diagnostic));
    }
    return diagnostics;
}

} // namespace clscope::api
