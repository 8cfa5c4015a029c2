#pragma once

#include "core/findings/inspection.h"
#include "core/query/kernel_profiles.h"

/// What the rules of --profile-kernels share.
namespace clscope::findings {

/// The profiles of kernels that do enough work, and take enough of the device's time, to be worth a note.
std::vector<query::KernelProfile> profilesThatMatter(const Model& model);

/// Starts the note on one line of a profile, or gives null if another size of the kernel has brought it. The
/// message is `mistake`, which follows the kernel's name, and then what mending it could gain: `gain` of the
/// launches' measured time.
Finding* addProfileNote(Inspection& inspection, Rule rule, const query::KernelProfile& profile,
                        std::uint32_t line, std::uint64_t item, const std::string& mistake, double gain);

/// Notes each object on which a kernel wastes enough in that way, at its worst access. `advise` is given
/// that.
void noteWastefulAccesses(Inspection& inspection, Rule rule, query::Waste::Kind kind,
                          std::string (*advise)(const twin::AccessPattern&));

} // namespace clscope::findings
