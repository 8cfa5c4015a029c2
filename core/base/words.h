#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Taking apart the short texts that people type: sizes, lists, names.
namespace clscope {

std::string_view trimmed(std::string_view text);
std::string lowercase(std::string_view text);
/// The pieces between any of the separators, trimmed. Blank text has none.
std::vector<std::string> split(std::string_view text, std::string_view separators = ",");
std::string joined(const std::vector<std::string>& pieces, std::string_view separator = ", ");
/// A command as a shell would take it: words are quoted where they need to be.
std::string shellLine(const std::vector<std::string>& words);
std::optional<std::uint64_t> parseCount(std::string_view text);
/// With U+FFFD in place of bytes that are not UTF-8.
std::string validUtf8(std::string_view text);
/// As valid UTF-8, with no control character that a terminal would act on.
std::string printable(std::string text);
/// As valid UTF-8, with "..." in the place of what comes after so many bytes.
std::string cutAfter(std::string_view text, std::size_t bytes);
/// Text from a file, in quotes and cut to fit a one-line message.
std::string excerpt(std::string_view text);

} // namespace clscope
