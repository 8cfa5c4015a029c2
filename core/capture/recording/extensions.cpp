#include "core/capture/recording/extensions.h"

#include "core/api/untraced.h"
#include "core/capture/connection.h"
#include "core/capture/entry_points.h"
#include "core/capture/stacks/stack_table.h"
#include "core/capture/switches.h"
#include "core/capture/thread_log.h"

namespace clscope::capture {
namespace {

/// clscopeNameObject: the session calls the object by this name.
void nameObject(void* handle, const char* name) noexcept {
    ThreadLog::current().record(session::ObjectName{toWord(handle), name ? name : ""});
}

/// clscopeSetPlace: this thread's calls have the text as their site, until it is set to null.
void setPlace(const char* text) noexcept {
    ThreadLog& log = ThreadLog::current();
    log.stacks().setLabel(log, text);
    log.lastKernelSet = {};
}

void setChecks(int level) noexcept {
    checksInForce = static_cast<Checks>(std::clamp(level, 0, static_cast<int>(Checks::InsideKernels)));
}

void setCounting(int counts) noexcept {
    countingInForce = counts != 0 ? Counting::All : Counting::None;
}

/// The functions that clscope itself offers, which the lab's worker uses.
Word ownFunction(std::string_view name) {
    if (name == "clscopeNameObject")
        return toWord(nameObject);
    if (name == "clscopeSetPlace")
        return toWord(setPlace);
    if (name == "clscopeSetCounting")
        return toWord(setCounting);
    return name == "clscopeSetChecks" && settings.sanitize ? toWord(setChecks) : 0;
}

/// The revision of cl_khr_command_buffer that the platform's devices report; none if no device does.
std::optional<cl_version> commandBufferRevision(cl_platform_id platform) {
    cl_uint count = 0;
    if (!platform || driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS)
        return {};
    std::vector<cl_device_id> devices(count);
    driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr);
    for (cl_device_id device : devices)
        for (const cl_name_version& extension :
             listAnswer<cl_name_version>(driver.clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS_WITH_VERSION))
            if (std::string_view(extension.name) == "cl_khr_command_buffer")
                return extension.version;
    return {};
}

/// Zero when the function has no row, or its signature can't be told.
Word tracedEntryPoint(const Invocation& lookUp, std::string_view name) {
    const auto row = std::ranges::find(api::signatures, name, &api::Signature::name);
    if (row == api::signatures.end() || !name.starts_with("cl"))
        return 0;
    const auto function = static_cast<Function>(row - api::signatures.begin());
    if (std::ranges::none_of(row->parameters(), &api::Parameter::since))
        return entryPointFor(function, lookUp.result);
    const auto revision = commandBufferRevision(lookUp.get<cl_platform_id>(Meaning::Platform));
    return revision ? entryPointFor(function, lookUp.result, *revision) : 0;
}

} // namespace

void findExtension(Invocation& call) {
    const std::string_view name = call.bytes(Meaning::Name);
    call.result = ownFunction(name);
    if (call.result != 0)
        return call.conclude(CL_SUCCESS);
    call.proceed();
    if (call.result == 0)
        return;
    Word entryPoint = tracedEntryPoint(call, name);
    if (entryPoint == 0 && api::UntracedEffects::isHarmless(name))
        return;
    if (entryPoint == 0)
        entryPoint = entryPointForUntraced(name, call.result);
    if (entryPoint != 0)
        call.result = entryPoint;
    else
        ThreadLog::current().reportGap(session::GapKind::LayerFailure,
                                       "it has no entry point left for an extension");
}

} // namespace clscope::capture
