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

Analysis analyze(const model::Model& model, const Policy& policy);

} // namespace clscope::findings
