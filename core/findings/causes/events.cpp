#include "core/findings/causes/diagnosis.h"

namespace clscope::findings {
namespace {

/// The latest clSetUserEventStatus up to `before` that worked and that `fits`.
template <typename Predicate>
CallId lastStatusChange(const Model& model, Nanoseconds before, Predicate fits) {
    if (model.callsByFunction[static_cast<std::size_t>(Function::clSetUserEventStatus)] == 0)
        return {};
    for (const CallId id : model.calls.ids() | std::views::reverse)
        if (model[id].function == Function::clSetUserEventStatus && !model[id].failed() &&
            model[id].subject && model[id].start <= before && fits(id))
            return id;
    return {};
}

cl_int statusSetBy(const Model& model, CallId call) {
    return static_cast<cl_int>(model::Arguments(model, call).number(Meaning::ExecutionStatus));
}

void checkProfiling(Diagnosis& call, ObjectId event) {
    const Model& model = call.model;
    const CommandId command = commandOf(model, event);
    if (isUserEvent(model, event))
        return call.broken(call.code, call.name(event) + " is a user event, and those have no timestamps",
                           "Ask the event of a command.", event);
    if (!command || !model[command].queue)
        return;
    const ObjectId queue = model[command].queue;
    if ((model[queue].flags & CL_QUEUE_PROFILING_ENABLE) == 0)
        call.broken(call.code,
                    fmt::format("{} was created without CL_QUEUE_PROFILING_ENABLE", call.name(queue)),
                    "Add CL_QUEUE_PROFILING_ENABLE to the queue's properties.", queue);
    else
        call.broken(call.code, {fmt::format("{} was not complete", actorOf(model, command)),
                                "Wait for the event first, with clWaitForEvents or clFinish.",
                                {{"enqueued here", model[command].call}}});
}

void checkUserEventStatus(Diagnosis& call, ObjectId event) {
    const Model& model = call.model;
    if (!isUserEvent(model, event))
        call.broken(CL_INVALID_EVENT, call.name(event) + " is not a user event",
                    "Only an event from clCreateUserEvent can be set.", event);
    if (const cl_int status = statusSetBy(model, call.id); status > 0)
        call.broken(CL_INVALID_VALUE,
                    fmt::format("execution_status is {}, neither CL_COMPLETE nor negative", status),
                    "Pass CL_COMPLETE, or a negative number to cancel.");
    if (const CallId earlier = lastStatusChange(model, model[call.id].start,
                                                [&](CallId id) { return model[id].subject == event; }))
        call.broken(CL_INVALID_OPERATION, {fmt::format("the status of {} was already set", call.name(event)),
                                           "A user event is set once. Create a new one for each round.",
                                           {{"set here", earlier}}});
}

} // namespace

std::optional<Cause> cancellationBefore(const Model& model, CallId call) {
    const CommandId command = model.commandOf(call);
    const ObjectId subject = command ? model[command].queue : model[call].subject;
    const Nanoseconds before = model[call].failed() ? model.endOf(call) : model::never;
    const CallId cancel = lastStatusChange(model, before, [&](CallId id) {
        return statusSetBy(model, id) < 0 &&
               (!subject || model[model[id].subject].context == model[subject].context);
    });
    if (!cancel)
        return {};
    return Cause{fmt::format("the program set {} to the error status {}, which cancels what waits for it",
                             nameOf(model, model[cancel].subject), statusSetBy(model, cancel)),
                 "Set CL_COMPLETE to let the commands run. If cancelling is meant, suppress this finding.",
                 {{"set here", cancel}}};
}

void checkEvents(Diagnosis& call) {
    const ObjectId event = call.known(Meaning::Event);
    if (event && call.code == CL_PROFILING_INFO_NOT_AVAILABLE)
        checkProfiling(call, event);
    if (event && call.function == Function::clSetUserEventStatus)
        checkUserEventStatus(call, event);
    if (const auto type = static_cast<cl_int>(call.arguments.number(Meaning::ExecutionStatus));
        call.function == Function::clSetEventCallback && (type < CL_COMPLETE || type > CL_SUBMITTED))
        call.broken(CL_INVALID_VALUE, fmt::format("command_exec_callback_type is {}", type),
                    "Pass CL_COMPLETE, CL_RUNNING or CL_SUBMITTED.");
    if (call.code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        if (std::optional<Cause> cause = cancellationBefore(call.model, call.id))
            call.broken(call.code, std::move(*cause));
}

} // namespace clscope::findings
