#include "core/findings/causes/diagnosis.h"

namespace clscope::findings {
namespace {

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
        if (!(parameter.anyMemory && api::isMemory(model[object].kind)))
            call.broken(
                code,
                fmt::format("{} is {}, which is no {}", label, call.name(object),
                            api::kindName(parameter.kind)),
                "Use the call that is made for this kind of object, or check the order of the arguments.",
                object);
    }
}

void checkList(Diagnosis& call, std::size_t index) {
    const api::Parameter& parameter = call.arguments.signature().declared[index];
    const bool optional = parameter.mayBeNull;
    const int code =
        optional && parameter.type == api::Type::WaitList ? CL_INVALID_EVENT_WAIT_LIST : CL_INVALID_VALUE;
    const std::uint64_t count = call.arguments.number(std::size_t{parameter.countIndex});
    const bool null = call.arguments.isNull(index);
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
    const std::vector<ObjectId> objects = call.arguments.objects(index);
    for (std::size_t i = 0; i < objects.size(); ++i)
        checkHandle(call, parameter, fmt::format("{}[{}]", parameter.name, i), objects[i]);
}

} // namespace

void checkHandles(Diagnosis& call) {
    for (std::size_t i = 0; i < call.arguments.signature().count; ++i) {
        const api::Parameter& parameter = call.arguments.signature().declared[i];
        if (parameter.type == api::Type::Handle)
            checkHandle(call, parameter, std::string(parameter.name), call.arguments.object(i));
        else if (parameter.type == api::Type::Handles || parameter.type == api::Type::WaitList)
            checkList(call, i);
        else if (!parameter.mayBeNull && !api::isOutput(parameter.type) && call.arguments.isNull(i))
            call.broken(CL_INVALID_VALUE, fmt::format("{} is NULL", parameter.name),
                        "Check the allocation or the call that it came from.");
    }
}

} // namespace clscope::findings
