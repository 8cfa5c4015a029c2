#include "core/findings/causes/diagnosis.h"

namespace clscope::findings {
namespace {

int invalidHandleCode(const api::Parameter& parameter) {
    if (parameter.type == api::Type::WaitList)
        return parameter.name == "event_list" ? CL_INVALID_EVENT : CL_INVALID_EVENT_WAIT_LIST;
    switch (parameter.kind) {
    case ObjectKind::Platform: return CL_INVALID_PLATFORM;
    case ObjectKind::Device: return CL_INVALID_DEVICE;
    case ObjectKind::Context: return CL_INVALID_CONTEXT;
    case ObjectKind::Queue: return CL_INVALID_COMMAND_QUEUE;
    case ObjectKind::Sampler: return CL_INVALID_SAMPLER;
    case ObjectKind::Program: return CL_INVALID_PROGRAM;
    case ObjectKind::Kernel: return CL_INVALID_KERNEL;
    case ObjectKind::Event: return CL_INVALID_EVENT;
    default: return CL_INVALID_MEM_OBJECT;
    }
}

/// A null handle mostly comes from a creation whose error the program did not check.
CallId failedCreationBefore(const Diagnosis& call, ObjectKind kind) {
    const Model& model = call.model;
    const auto end = std::ranges::lower_bound(model.failedCalls, call.id);
    for (const CallId id : std::ranges::subrange(model.failedCalls.begin(), end) | std::views::reverse |
                               std::views::take(100)) {
        const api::Effect& effect = model[id].signature().effect;
        const bool makes = effect.role == api::Role::Create || effect.role == api::Role::Enqueue;
        if (makes && model.processOf(id) == model.processOf(call.id) &&
            (effect.kind == kind || (api::isMemory(kind) && api::isMemory(effect.kind))))
            return id;
    }
    return {};
}

void checkHandle(Diagnosis& call, const api::Parameter& parameter, const std::string& label,
                 ObjectId object) {
    const Model& model = call.model;
    const int code = invalidHandleCode(parameter);
    // Several calls allow a null device or platform, and an unknown handle can be valid: only the code tells.
    if (!object && call.code == code) {
        Cause cause{label + " is NULL", "Check the error code of the call that should have made it.", {}};
        if (const CallId creation = failedCreationBefore(call, parameter.kind))
            cause.related.push_back({"this call failed to make one", creation});
        call.broken(code, std::move(cause));
    } else if (object && model[object].origin == model::Origin::Unknown && call.code == code) {
        call.broken(
            code, fmt::format("{} is {:#x}, which no traced call created", label, model[object].address),
            "Look for a handle that was never initialised, or for the address of a handle in its place.");
    } else if (object && model[object].origin == model::Origin::Created &&
               model[object].kind != parameter.kind) {
        const bool anyMemory = parameter.name == "memobj" || parameter.name == "mem_objects";
        if (!(anyMemory && api::isMemory(model[object].kind)))
            call.broken(
                code,
                fmt::format("{} is {}, which is no {}", label, call.name(object),
                            api::kindName(parameter.kind)),
                "Use the call that is made for this kind of object, or check the order of the arguments.",
                object);
    }
}

void checkList(Diagnosis& call, const api::Parameter& parameter) {
    const bool optional = parameter.name == "event_wait_list" ||
                          (parameter.name == "device_list" && call.arguments.has("options")) ||
                          parameter.name == "input_headers" ||
                          call.function == Function::clEnqueueNativeKernel;
    const int code = parameter.name == "event_wait_list" ? CL_INVALID_EVENT_WAIT_LIST : CL_INVALID_VALUE;
    const std::uint64_t count = call.arguments.number(parameter.countName);
    const bool null = call.arguments.isNull(parameter.name);
    if (null != (count == 0))
        call.broken(code,
                    fmt::format("{} is {}, but {} is {}NULL", parameter.countName, count, parameter.name,
                                null ? "" : "not "),
                    optional
                        ? "For an empty list pass both 0 and NULL; an empty vector's data() need not be NULL."
                        : "Pass a list with its length, of at least one.");
    else if (null && !optional)
        call.broken(code, fmt::format("{} is empty", parameter.name),
                    "Skip the call when the list is empty.");
    const std::vector<ObjectId> objects = call.arguments.objects(parameter.name);
    for (std::size_t i = 0; i < objects.size(); ++i)
        checkHandle(call, parameter, fmt::format("{}[{}]", parameter.name, i), objects[i]);
}

/// Pointers that no call allows to be null.
void checkPointer(Diagnosis& call, const api::Parameter& parameter) {
    constexpr auto required = std::to_array<std::string_view>(
        {"ptr", "src_ptr", "dst_ptr", "svm_ptr", "mapped_ptr", "pattern", "fill_color", "region", "origin",
         "src_origin", "dst_origin", "buffer_origin", "host_origin", "buffer_create_info", "strings",
         "binaries", "il", "kernel_name", "user_func"});
    if (std::ranges::count(required, parameter.name) > 0 && call.arguments.isNull(parameter.name))
        call.broken(CL_INVALID_VALUE, fmt::format("{} is NULL", parameter.name),
                    "Check the allocation or the call that it came from.");
}

} // namespace

void checkHandles(Diagnosis& call) {
    for (const api::Parameter& parameter : call.arguments.signature().parameters()) {
        if (parameter.type == api::Type::Handle)
            checkHandle(call, parameter, std::string(parameter.name), call.arguments.object(parameter.name));
        else if (parameter.type == api::Type::Handles || parameter.type == api::Type::WaitList)
            checkList(call, parameter);
        else
            checkPointer(call, parameter);
    }
}

} // namespace clscope::findings
