#pragma once

#include "core/findings/finding.h"

namespace clscope::findings {

/// What a note holds on to.
inline model::FindingKey keyOf(const Finding& finding) {
    return {std::string(nameOf(finding.rule)), finding.call, finding.object,
            finding.kernelSite ? finding.kernelSite->place() : ""};
}

} // namespace clscope::findings
