#pragma once

#include "core/model/model.h"

/// A launch's number counts the launches of kernels of its name over the whole run, from 1, as
/// --capture-launch does. So after a skipped part the numbers jump. A launch of such a part that is in the
/// session only for its event has no number.
namespace clscope::model {

/// The session's launches of that name that have a number, in order.
std::vector<CommandId> launchesNamed(const Model& model, std::string_view kernel);
/// The number of each command, by its index. Zero for one that has none.
std::vector<std::uint64_t> launchNumbers(const Model& model);
/// The same for one. It passes over the commands before it.
std::uint64_t launchNumberOf(const Model& model, CommandId launch);
/// How often the whole run launched kernels of that name.
std::uint64_t launchCountOf(const Model& model, std::string_view kernel);
/// False after a skip in a session of format 2.0, which did not count the launches that it left out.
bool numbersAreOfWholeRun(const Model& model, CommandId launch);
/// The launch that "KERNEL" or "KERNEL:NTH" names. Without a number it is the first that was kept. Throws
/// Error.
CommandId launchNamed(const Model& model, std::string_view text);

/// The reverse.
std::string nameOfLaunch(const Model& model, CommandId launch);

} // namespace clscope::model
