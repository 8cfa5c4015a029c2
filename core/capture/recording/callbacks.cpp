#include "core/capture/recording/callbacks.h"

#include "core/capture/process_state.h"
#include "core/capture/recording/facts.h"
#include "core/capture/thread_log.h"
#include "core/capture/watcher.h"

#include <deque>
#include <mutex>

namespace clscope::capture {
namespace {

struct Callback {
    Word function;
    void* userData;
    std::atomic<Word> context = 0; ///< Of an error callback, whose arguments do not name it.
    std::atomic<const ThreadLog*> builder = nullptr; ///< The thread whose build call has yet to return.

    template <typename... Arguments>
    void operator()(Arguments... arguments) const {
        fromWord<void (*)(Arguments..., void*)>(function)(arguments..., userData);
    }
};

/// Drivers may call a build's or a context's callback any number of times, so those are never freed.
struct LastingCallbacks {
    std::mutex mutex;
    std::deque<Callback> callbacks;

    Callback* add(Word function, void* userData) {
        const std::lock_guard lock(mutex);
        return &callbacks.emplace_back(function, userData);
    }
};

template <typename Action>
void throughStages(Function function, std::array<Word, 2> arguments, Action action) {
    Invocation(function, arguments.data(), targetFor(action)).run();
}

void onEvent(cl_event event, cl_int state, void* data) {
    const std::unique_ptr<Callback> callback(static_cast<Callback*>(data));
    throughStages(Function::eventCallback, {toWord(event), toWord(state)},
                  [&] { (*callback)(event, state); });
}

template <Function function>
void onDestruction(void* object, void* data) {
    const std::unique_ptr<Callback> callback(static_cast<Callback*>(data));
    expectDestructors(-1);
    throughStages(function, {toWord(object)}, [&] { (*callback)(object); });
}

void onSvmFree(cl_command_queue queue, cl_uint count, void** pointers, void* data) {
    const std::unique_ptr<Callback> callback(static_cast<Callback*>(data));
    throughStages(Function::svmFreeCallback, {toWord(queue)}, [&] { (*callback)(queue, count, pointers); });
}

void onBuilt(cl_program program, void* data) {
    const auto* callback = static_cast<Callback*>(data);
    throughStages(Function::buildCallback, {toWord(program)}, [&] {
        // Inside the build call the driver may hold the program's lock, and the facts follow its return
        // anyway. Elsewhere it holds none, since this is where programs ask for the log.
        if (program && callback->builder != ThreadLog::ifAttached())
            recordBuildFacts(program);
        (*callback)(program);
    });
}

void onContextError(const char* message, const void* details, std::size_t size, void* data) {
    // Oclgrind passes the user data in the place of the details, and the program must get it there too.
    const auto* callback = static_cast<const Callback*>(data ? data : details);
    throughStages(Function::contextErrorCallback, {callback->context, toWord(message)}, [&] {
        if (callback->function)
            fromWord<decltype(&onContextError)>(callback->function)(
                message, data ? details : callback->userData, size, data ? callback->userData : nullptr);
    });
}

Word standInFor(Function upcall) {
    switch (upcall) {
    case Function::eventCallback: return toWord(onEvent);
    case Function::buildCallback: return toWord(onBuilt);
    case Function::svmFreeCallback: return toWord(onSvmFree);
    case Function::contextErrorCallback: return toWord(onContextError);
    case Function::memoryDestructorCallback: return toWord(onDestruction<Function::memoryDestructorCallback>);
    case Function::contextDestructorCallback:
        return toWord(onDestruction<Function::contextDestructorCallback>);
    default: return toWord(onDestruction<Function::programReleaseCallback>);
    }
}

void proceedThrough(Invocation& call, Callback* callback) {
    const Substitution function(call, Meaning::Callback,
                                standInFor(call.signature()[Meaning::Callback].upcall));
    const Substitution data(call, Meaning::UserData, callback);
    call.proceed();
}

} // namespace

void proceedWithCallback(Invocation& call) {
    const Function upcall = call.signature()[Meaning::Callback].upcall;
    const Word function = call.number(Meaning::Callback);
    void* const userData = call.get<void*>(Meaning::UserData);
    // The layer listens for a context's errors even when the program does not. User data without a callback
    // is the driver's to refuse.
    if (function == 0 && (upcall != Function::contextErrorCallback || userData))
        return call.proceed();

    if (upcall == Function::contextErrorCallback || upcall == Function::buildCallback) {
        Callback* callback = processState<LastingCallbacks>().add(function, userData);
        callback->builder = &ThreadLog::current();
        proceedThrough(call, callback);
        callback->builder = nullptr;
        callback->context = call.result;
        return;
    }
    auto* callback = new Callback{function, userData};
    proceedThrough(call, callback);
    if (!call.succeeded())
        delete callback;
    else if (api::isDestructor(upcall))
        expectDestructors(1);
}

} // namespace clscope::capture
