#pragma once

#include "core/findings/finding.h"

#include <variant>

namespace clscope::ui {

/// Names a finding in a way that outlasts the re-analysis of a growing session.
struct FindingId {
    findings::Rule rule{};
    model::CallId call;
    model::ObjectId object;
    std::size_t inKernel = 0; ///< Tells apart the findings inside one launch.

    static FindingId of(const findings::Finding& finding) {
        return {finding.rule, finding.call, finding.object,
                finding.kernelSite ? std::hash<std::string>()(finding.kernelSite->place() + finding.message)
                                   : 0};
    }
    bool operator==(const FindingId&) const = default;
};

/// A command is selected by its call.
using Selection = std::variant<std::monostate, model::CallId, model::ObjectId, model::KernelId, FindingId>;

} // namespace clscope::ui
