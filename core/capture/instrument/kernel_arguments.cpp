#include "core/capture/instrument/kernel_arguments.h"

namespace clscope::capture {
namespace {

struct KeptArguments : InstrumentedKernel {
    KeptArguments() = default;
    explicit KeptArguments(InstrumentedKernel original) : InstrumentedKernel(std::move(original)) {}

    std::mutex mutex;
};

} // namespace

InstrumentedKernel argumentsOf(const Tracked& kernel) {
    const auto kept = kernel.parts.find<KeptArguments>();
    if (!kept)
        return {};
    const std::lock_guard lock(kept->mutex);
    return {kept->arguments, kept->settings};
}

void cloneKernelState(Invocation& call) {
    if (const TrackedPointer original = registry().objectOf(call, Meaning::Original))
        call.tracked->subject->parts.made<KeptArguments>(argumentsOf(*original));
    call.proceed();
}

void keepArgument(Invocation& call) {
    call.proceed();
    const TrackedPointer& tracked = call.tracked->subject;
    const Word index = call.number(Meaning::ArgumentIndex), given = call.number(Meaning::ArgumentValue);
    if (!call.succeeded() || !tracked || !tracked->kernel || index >= tracked->kernel->arguments.size())
        return;
    using Kind = ArgumentValue::Kind;
    ArgumentValue value{Kind::Unsupported, call.number(Meaning::ArgumentSize)};
    if (call.function == Function::clSetKernelArg) {
        value.kind = given != 0 ? Kind::Bytes : Kind::Null;
        value.bytes = call.bytes(Meaning::ArgumentValue);
    } else if (call.function == Function::clSetKernelArgSVMPointer) {
        value.kind = Kind::Svm;
        value.bytes.assign(reinterpret_cast<const char*>(&given), sizeof given);
    }
    const auto kernel = tracked->parts.made<KeptArguments>();
    const std::lock_guard lock(kernel->mutex);
    kernel->arguments.resize(tracked->kernel->arguments.size());
    kernel->arguments[index] = std::move(value);
}

void keepKernelSetting(Invocation& call) {
    call.proceed();
    if (!call.succeeded() || !call.tracked->subject || call.tracked->subject->kind != ObjectKind::Kernel)
        return;
    const auto kernel = call.tracked->subject->parts.made<KeptArguments>();
    const std::lock_guard lock(kernel->mutex);
    kernel->settings[call.number(Meaning::Query)] = call.bytes(Meaning::Value);
}

} // namespace clscope::capture
