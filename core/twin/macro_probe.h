#pragma once

#include "core/twin/source.h"

#include <array>
#include <string_view>

namespace clscope::twin {

/// Drivers differ in which quotes they take off a -D option. Each of these names is a question like any
/// other: the probe defines it with an option of that form, and the answer shows whether the quotes stayed.
struct QuotingSample {
    std::string_view name;
    std::string_view value;
};
inline constexpr QuotingSample singleQuotes{"_CS_SINGLE_QUOTES", "'1'"},
    doubleQuotes{"_CS_DOUBLE_QUOTES", "\"1\""}, spacedSingleQuotes{"_CS_SPACED_SINGLE_QUOTES", "'1 + 1'"},
    spacedDoubleQuotes{"_CS_SPACED_DOUBLE_QUOTES", "\"1 + 1\""};

/// The preprocessor's operators whose answers depend on the compiler, and whose operand is one name.
inline constexpr std::array<std::string_view, 12> compilerOperators{
    "__has_builtin",    "__has_constexpr_builtin", "__has_extension",          "__has_feature",
    "__has_attribute",  "__has_c_attribute",       "__has_declspec_attribute", "__is_identifier",
    "__is_target_arch", "__is_target_vendor",      "__is_target_os",           "__is_target_environment"};

/// A kernel that has a device's own compiler answer Expanded::questions. It is named `kernel`, and takes
/// `(global char* out, uint room)`.
class MacroProbe {
public:
    static constexpr const char* kernel = "probe";

    /// While nothing is known, it adds the questions that programs commonly have, to save later probes.
    MacroProbe(std::vector<std::string> questions, const Source& source);

    std::string source() const;
    std::string options() const;
    std::uint32_t room() const;
    /// From the text that the kernel wrote. Empty unless that has every answer.
    std::vector<Macro> answersIn(std::string_view text) const;

private:
    std::vector<std::string> m_questions;
    std::string m_options;
};

/// Where no device can be asked, its list of extensions still answers the questions about those.
std::vector<Macro> answersFromLanguage(const std::vector<std::string>& questions, const Source& source);

/// A vendor's extension may have a name that no macro can have.
bool canNameMacro(const std::string& extension);

} // namespace clscope::twin
