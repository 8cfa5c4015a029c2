#include "core/twin/generated_code.h"

#include <algorithm>
#include <charconv>

namespace clscope::twin {
namespace {

constexpr std::string_view blanks = " \t\r";

/// Takes the first word off the text.
std::string_view nextWord(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    const std::string_view word = text.substr(0, text.find_first_of(blanks));
    text.remove_prefix(word.size());
    return word;
}

std::uint32_t numberIn(std::string_view word) {
    std::uint32_t number = 0;
    std::from_chars(word.data(), word.data() + word.size(), number);
    return number;
}

std::uint32_t numberBefore(std::string_view text, std::string_view unit) {
    const std::size_t end = text.find(unit);
    if (end == text.npos)
        return 0;
    text = text.substr(0, end);
    return numberIn(text.substr(text.find_last_not_of("0123456789") + 1));
}

} // namespace

void readResources(std::string_view log, std::string_view kernel, Generated& generated) {
    constexpr std::string_view heading = "Compiling entry function '";
    const std::size_t start = log.find(std::string(heading) + std::string(kernel) + '\'');
    if (start == log.npos)
        return;
    log.remove_prefix(start + heading.size());
    log = log.substr(0, log.find(heading));
    generated.registers = numberBefore(log, " registers");
    generated.spillBytes = numberBefore(log, " bytes spill stores");
    generated.stackBytes = numberBefore(log, " bytes stack frame");
}

std::vector<Generated::Piece> readCode(std::string_view ptx, std::string_view kernel,
                                       const std::function<std::uint32_t(std::uint32_t)>& lineOf) {
    constexpr std::size_t mostBytes = 1 << 20;
    const std::size_t start = ptx.find(".entry " + std::string(kernel) + '(');
    if (start == ptx.npos)
        return {};
    ptx.remove_prefix(start);
    ptx = ptx.substr(0, std::min(ptx.find("\n}"), ptx.size()) + 2);
    const bool isCut = ptx.size() > mostBytes;
    std::vector<Generated::Piece> pieces(1);
    for (ptx = ptx.substr(0, mostBytes); !ptx.empty();) {
        const std::string_view line = ptx.substr(0, ptx.find('\n'));
        ptx.remove_prefix(std::min(line.size() + 1, ptx.size()));
        std::string_view rest = line;
        const std::string_view first = nextWord(rest);
        if (first == ".loc") {
            nextWord(rest); // The file.
            if (const std::uint32_t own = lineOf(numberIn(nextWord(rest))); own != pieces.back().line)
                pieces.push_back({own});
        } else if (!first.empty()) {
            pieces.back().text.append(line).push_back('\n');
        }
    }
    std::erase_if(pieces, [](const Generated::Piece& piece) { return piece.text.empty(); });
    if (isCut)
        pieces.push_back({.text = "// The rest is left out.\n"});
    return pieces;
}

} // namespace clscope::twin
