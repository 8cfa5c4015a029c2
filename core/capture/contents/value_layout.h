#pragma once

#include "core/capture/tracking/tracked.h"

namespace clscope::capture {

/// Scalars of one type at equal distances inside an element. measure.cl reads these words.
struct ScalarRun {
    Word scalarBytes = 0;
    Word offset = 0;
    Word count = 0; ///< Zero for as many as the memory has.
    Word stride = 0;

    auto operator<=>(const ScalarRun&) const = default;
};

/// Which of an object's bytes are values, and of what type.
struct ValueLayout {
    std::optional<api::Scalar> scalar; ///< The narrowest, if it has several. None when it is not known.
    Word elementBytes = 1;
    /// Null where it is nothing but values of one type. Padding and a struct's other members are in no run.
    std::shared_ptr<const std::vector<ScalarRun>> runs;

    bool isFloating() const { return scalar && api::isFloating(*scalar); }
    bool operator==(const ValueLayout& other) const {
        return scalar == other.scalar && elementBytes == other.elementBytes &&
               (runs == other.runs || (runs && other.runs && *runs == *other.runs));
    }
};

ValueLayout layoutOf(api::ElementType type);
ValueLayout layoutOfImage(cl_mem image);

/// How a kernel takes the memory of one parameter.
struct ParameterView {
    ValueLayout layout;
    bool mayRead = true;
    bool mayWrite = true;
    bool isFromCode = false; ///< Otherwise those two only say that nothing is known.
};
using ParameterViews = std::shared_ptr<const std::vector<ParameterView>>;

struct KernelViews {
    ParameterViews parameters;
    bool isFirstLaunch = false;
};

KernelViews viewsOf(const Launch& launch, cl_device_id device);

} // namespace clscope::capture
