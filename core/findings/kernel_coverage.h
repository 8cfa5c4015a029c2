#pragma once

#include "core/findings/finding.h"

/// The gaps in what clscope saw inside kernels.
namespace clscope::findings {

/// The kernel that the layer named in a gap. Empty if it is not about one.
std::string kernelNamedIn(const model::Gap& gap);

/// `detail` is the layer's "'NAME', because ...".
Gap uncheckedKernel(std::uint64_t launches, std::string_view detail);

/// Adds the limits of the launches that were checked, and the kernels of which `gaps` does not say yet that
/// they were not.
void addGapsOfKernelChecks(const model::Model& model, std::vector<Gap>& gaps);

/// See Coverage::headline. Empty if there is nothing to say.
std::string headlineOnKernels(const model::Model& model, const std::vector<Gap>& gaps);

} // namespace clscope::findings
