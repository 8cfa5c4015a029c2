#pragma once

#include "core/model/model.h"

namespace clscope::ui {

/// Failed calls, or calls whose commands failed, that are too close to tell apart.
struct FailureGroup {
    model::CallId first;
    std::size_t count = 0;
};

/// The failures between two moments, in about `columns` groups of each of the two kinds at most.
std::vector<FailureGroup> failuresIn(const model::Model& model, Nanoseconds from, Nanoseconds to,
                                     int columns);

/// "clFinish failed with CL_OUT_OF_RESOURCES, and 3 more failures here"
std::string describe(const model::Model& model, const FailureGroup& group);

/// The error of a call, or else of the command that it enqueued; zero for neither.
int errorOf(const model::Model& model, model::CallId call);

} // namespace clscope::ui
