#pragma once

#include "core/query/kernel_profiles.h"
#include "ui/state/open_session.h"

#include <QPointer>

namespace clscope::ui {

/// The profiles of one run, which need not be the run that is shown.
struct Profiles {
    QPointer<OpenSession> run;
    std::vector<query::KernelProfile> all; ///< The longest total time first.

    const model::Model& model() const { return run->model(); }
    /// One for each size that kernels of this name were launched with.
    std::vector<query::KernelProfile> of(const std::string& kernel) const {
        std::vector<query::KernelProfile> named;
        std::ranges::copy_if(all, std::back_inserter(named), [&](const query::KernelProfile& one) {
            return run && model()[one.kernel].name == kernel;
        });
        return named;
    }
};

} // namespace clscope::ui
