#pragma once

#include <stdexcept>

namespace clscope::lab {

/// A well-formed experiment did not work out: a call failed, or the worker was lost. `clscope run` exits with
/// 1 for this, and with 2 for an Error.
class Failure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The worker crashed, ran out of time or was stopped. Its buffers went with it.
class WorkerLost : public Failure {
public:
    using Failure::Failure;
};

} // namespace clscope::lab
