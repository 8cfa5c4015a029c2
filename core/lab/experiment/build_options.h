#pragma once

#include <functional>
#include <optional>
#include <string>

/// Reading and changing the options of clBuildProgram.
namespace clscope::lab {

/// The value of -D NAME=VALUE.
std::optional<std::string> defineOf(const std::string& options, const std::string& name);
/// Takes the place of an earlier definition.
std::string withDefine(const std::string& options, const std::string& name, const std::string& value);

std::string withIncludeFolder(const std::string& options, const std::string& folder);
/// Replaces the folder of each -I; an empty replacement drops the option.
std::string mapIncludeFolders(const std::string& options,
                              const std::function<std::string(std::string)>& replace);

} // namespace clscope::lab
