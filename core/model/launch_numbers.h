#pragma once

#include "core/model/model.h"

/// A launch's number counts the launches of kernels of its name, from 1, as --capture-launch does.
namespace clscope::model {

/// All launches of that name. Number N is at index N - 1.
std::vector<CommandId> launchesNamed(const Model& model, std::string_view kernel);
/// It passes over the commands before it. Zero for what is no launch.
std::uint64_t launchNumberOf(const Model& model, CommandId launch);
/// The launch that "KERNEL" or "KERNEL:NTH" names. Throws Error.
CommandId launchNamed(const Model& model, std::string_view text);

} // namespace clscope::model
