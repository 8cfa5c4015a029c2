#pragma once

#include "core/findings/inspection.h"
#include "core/query/kernel_profiles.h"

/// What the rules of --profile-kernels share.
namespace clscope::findings {

/// The profiles of kernels that do enough work, and take enough of the device's time, to be worth a note.
std::vector<query::KernelProfile> profilesThatMatter(const Model& model);

/// Starts the note on one line of a profile, or gives null if another size of the kernel has brought it. The
/// message is `mistake`, which follows the kernel's name, and then the measured time of the launches.
Finding* addProfileNote(Inspection& inspection, Rule rule, const query::KernelProfile& profile,
                        std::uint32_t line, std::uint64_t item, const std::string& mistake);

/// Where waste is a fifth or more of what a kernel spends in that space, notes the lines behind it. `advise`
/// is given the worst access of each.
void noteWastefulAccesses(Inspection& inspection, Rule rule, twin::Space space,
                          std::string (*advise)(const twin::AccessPattern&));

} // namespace clscope::findings
