#pragma once

#include "core/lab/experiment/experiment.h"

#include <functional>

/// Reading and changing the options of clBuildProgram.
namespace clscope::lab {

/// The name and value of each -D NAME=VALUE.
Pairs definesOf(const std::string& options);
/// Takes the place of an earlier definition.
std::string withDefine(const std::string& options, const std::string& name, const std::string& value);

std::string withIncludeFolder(const std::string& options, const std::string& folder);
/// Replaces the folder of each -I; an empty replacement drops the option.
std::string mapIncludeFolders(const std::string& options,
                              const std::function<std::string(std::string)>& replace);

} // namespace clscope::lab
