#pragma once

#include "core/capture/instrument/launch_lock.h"
#include "core/capture/owned.h"
#include "core/twin/launch.h"
#include "core/twin/twin.h"

#include <atomic>

namespace clscope::capture {

/// A kernel's argument as the program set it.
struct ArgumentValue {
    enum class Kind : std::uint8_t { Unset, Bytes, Null, Svm, Unsupported };

    Kind kind = Kind::Unset;
    Word size = 0;
    std::string bytes;

    bool giveTo(cl_kernel kernel, cl_uint index) const;
};

/// What a twin is told about the memory behind an argument: twin::Extent, and its map.
struct ArgumentExtent {
    Word bytes = 0;
    Word flags = 0;
    cl_mem map = nullptr;
    Word allocation = 0; ///< The start of the SVM allocation that it points into, if it points further in.
};

/// All the arguments of one launch of a twin.
struct TwinArguments {
    std::span<const ArgumentValue> values;
    std::span<const ArgumentExtent> extents;
    cl_mem state = nullptr;
    cl_mem log = nullptr;
    twin::Setup setup;
};

/// What the comparisons of a twin with its kernel have shown so far.
enum class Trust : std::uint8_t {
    InPlace, ///< It runs in the kernel's place.
    /// It gives other results, as a race or the order of atomics allows. It runs on copies, beside the
    /// kernel.
    Beside,
    None, ///< It gives other results, and nothing explains that.
};

/// A kernel's twin, built for one device. It is kept in the user's cache for the next run.
class TwinKernel {
public:
    TwinKernel(cl_context context, cl_device_id device, twin::TwinRequest request);

    /// Empty if it can be launched.
    const std::string& problem() const { return m_twin.problem; }
    const twin::Twin& tables() const { return m_twin; }
    twin::Target target() const { return m_target; }
    cl_kernel handle() const { return m_own.kernel.get(); }
    /// A new object of twin::Twin::variablesKernel.
    Owned<cl_kernel> variablesKernel() const;
    bool takesMapOf(std::size_t parameter) const;

    /// Hold `launching` from here until the launch is enqueued.
    bool setArguments(const TwinArguments& arguments) const;

    LaunchMutex launching;
    std::atomic<Trust> trust = Trust::InPlace;
    std::atomic<Word> launches = 0;
    std::atomic<bool> wasCompared = false;

private:
    twin::Twin m_twin;
    twin::Target m_target;
    OwnKernel m_own;
};

} // namespace clscope::capture
