#pragma once

#include "core/capture/tracking/tracked.h"

namespace clscope::capture {

/// Which of an object's bytes are values, and of what type.
struct ValueLayout {
    std::optional<api::Scalar> scalar; ///< None when that is not known.
    cl_uint stride = 1;                ///< Scalars from one element to the next, at most 64.
    Word mask = 1;                     ///< Those of an element that count. Padding and other fields do not.

    bool operator==(const ValueLayout&) const = default;
};

ValueLayout layoutOf(api::ElementType type);

struct KernelLayouts {
    std::vector<ValueLayout> arguments;
    bool isFirstLaunch = false;
};

/// What a launch's parameters point to.
KernelLayouts layoutsOf(const Launch& launch, cl_device_id device);

} // namespace clscope::capture
