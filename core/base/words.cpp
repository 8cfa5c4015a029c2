#include "core/base/words.h"

#include <utf8cpp/utf8.h>

#include <algorithm>
#include <charconv>

namespace clscope {

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string lowercase(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower)
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return lower;
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
    std::vector<std::string> pieces;
    for (bool more = !trimmed(text).empty(); more;) {
        const std::size_t end = text.find_first_of(separators);
        pieces.emplace_back(trimmed(text.substr(0, end)));
        more = end != std::string_view::npos;
        text.remove_prefix(more ? end + 1 : 0);
    }
    return pieces;
}

std::string joined(const std::vector<std::string>& pieces, std::string_view separator) {
    std::string text;
    for (const std::string& piece : pieces)
        text.append(&piece == pieces.data() ? "" : separator).append(piece);
    return text;
}

std::string shellLine(const std::vector<std::string>& words) {
    const auto isPlain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("_@%+=:,./-").find(char(letter)) != std::string_view::npos;
    };
    std::vector<std::string> quoted;
    for (const std::string& word : words) {
        std::string inQuotes = "'";
        for (const char letter : word)
            inQuotes += letter == '\'' ? std::string_view(R"('\'')") : std::string_view(&letter, 1);
        quoted.push_back(!word.empty() && std::ranges::all_of(word, isPlain) ? word : inQuotes + '\'');
    }
    return joined(quoted, " ");
}

std::optional<std::uint64_t> parseCount(std::string_view text) {
    text = trimmed(text);
    std::uint64_t count = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), count);
    return problem == std::errc() && end == text.data() + text.size() ? std::optional(count) : std::nullopt;
}

std::string validUtf8(std::string_view text) {
    std::string valid;
    valid.reserve(text.size());
    // utfcpp throws on text that ends inside a character, so a space is added here and removed below.
    const std::string ended = std::string(text) + ' ';
    utf8::replace_invalid(ended.begin(), ended.end(), std::back_inserter(valid));
    valid.pop_back();
    return valid;
}

std::string printable(std::string text) {
    text = validUtf8(text);
    std::string safe;
    for (auto next = text.cbegin(); next != text.cend();) {
        const auto start = next;
        const char32_t letter = utf8::unchecked::next(next);
        // Terminals act on U+0080 to U+009F as they do on escape sequences.
        const bool control = letter < ' ' || (letter >= 0x7f && letter <= 0x9f);
        if (!control || letter == '\n' || letter == '\t')
            safe.append(start, next);
        else if (letter != '\r' || next == text.cend() || *next != '\n')
            safe += '?';
    }
    return safe;
}

std::string cutAfter(std::string_view text, std::size_t bytes) {
    return validUtf8(text.substr(0, bytes)) + (text.size() > bytes ? "..." : "");
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 60;
    std::string shown(text.substr(0, longest));
    std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' '; }, '?');
    return "'" + shown + (text.size() > longest ? "...'" : "'");
}

} // namespace clscope
