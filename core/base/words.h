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
std::optional<std::uint64_t> parseCount(std::string_view text);
/// Text from a file, in quotes and cut to fit a one-line message.
std::string excerpt(std::string_view text);

} // namespace clscope
