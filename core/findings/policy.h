#pragma once

#include "core/findings/finding.h"
#include "core/findings/suppressions.h"

namespace clscope::findings {

/// What a project asks of a run, beyond the rules.
struct Policy {
    Suppressions suppressions;
    std::optional<std::uint64_t> maxMemory; ///< Of peak requested bytes.
    model::CallId since{0};                 ///< Findings at earlier calls are left out.
};

struct Analysis {
    std::vector<Finding> findings; ///< The most severe first.
    std::size_t suppressed = 0;    ///< How many more there would be without the suppressions.
};

Analysis analyze(const model::Model& model, const Policy& policy);

} // namespace clscope::findings
