#include "core/capture/callbacks.h"

#include "core/capture/call_records.h"
#include "core/capture/facts.h"
#include "core/capture/sanitizer/sanitizer.h"
#include "core/capture/trace.h"

namespace clscope::capture {
namespace {

struct Callback {
    Word function;
    void* userData;
    /// What the callback's arguments don't tell: an error callback's context, or the log of a build's thread.
    std::atomic<Word> origin = 0;
};

/// Records a callback's entry, and its return at the end of the scope.
class CallbackScope {
public:
    CallbackScope(Function function, std::array<Word, 2> arguments)
        : m_log(ThreadLog::current()), m_function(static_cast<std::uint8_t>(function)),
          m_subject(arguments[0]) {
        Invocation call{function, api::signature(function), arguments.data()};
        putEntry(m_log, call);
        m_log.publish(session::Kind::Enter, m_function);
        ++m_log.callbackDepth;
        if (sanitizer::active())
            sanitizer::enterCallback();
    }
    CallbackScope(const CallbackScope&) = delete;
    CallbackScope& operator=(const CallbackScope&) = delete;
    ~CallbackScope() {
        if (sanitizer::active())
            sanitizer::leaveCallback(static_cast<Function>(m_function), m_subject);
        --m_log.callbackDepth;
        m_log.publish(session::Kind::Return, m_function);
    }

private:
    ThreadLog& m_log;
    std::uint8_t m_function;
    Word m_subject;
};

/// For callbacks that the specification has called exactly once.
template <typename... Arguments>
void callOnce(void* data, Arguments... arguments) {
    const std::unique_ptr<Callback> callback(static_cast<Callback*>(data));
    fromWord<void (*)(Arguments..., void*)>(callback->function)(arguments..., callback->userData);
}

void onEvent(cl_event event, cl_int state, void* data) {
    const CallbackScope scope(Function::eventCallback, {toWord(event), toWord(state)});
    callOnce(data, event, state);
}

template <Function function>
void onDestruction(void* object, void* data) {
    const CallbackScope scope(function, {toWord(object)});
    callOnce(data, object);
}

void onSvmFree(cl_command_queue queue, cl_uint count, void** pointers, void* data) {
    const CallbackScope scope(Function::svmFreeCallback, {toWord(queue)});
    callOnce(data, queue, count, pointers);
}

/// Drivers differ on how often they call this one, so its Callback is never freed.
void onBuilt(cl_program program, void* data) {
    const auto* callback = static_cast<Callback*>(data);
    const CallbackScope scope(Function::buildCallback, {toWord(program)});
    // Inside the build call the driver may hold the program's lock, and the facts follow its return anyway.
    if (program && callback->origin != toWord(&ThreadLog::current()))
        recordBuildFacts(program);
    fromWord<void (*)(cl_program, void*)>(callback->function)(program, callback->userData);
}

void onContextError(const char* message, const void* details, std::size_t size, void* data) {
    // Oclgrind passes the user data in the place of the details, and the program must get it there too.
    const auto* callback = static_cast<const Callback*>(data ? data : details);
    const CallbackScope scope(Function::contextErrorCallback, {callback->origin, toWord(message)});
    if (callback->function)
        fromWord<decltype(&onContextError)>(callback->function)(message, data ? details : callback->userData,
                                                                size, data ? callback->userData : nullptr);
}

/// Replaces the callback at `index`, and the user data after it.
Callback* interpose(Invocation& call, std::size_t index, Word replacement) {
    auto* callback = new Callback{call.get(index), call.get<void*>(index + 1)};
    call.set(index, replacement);
    call.set(index + 1, callback);
    return callback;
}

void proceedWithOneShot(Invocation& call, std::size_t index, Word replacement) {
    const Callback* callback = call.get(index) ? interpose(call, index, replacement) : nullptr;
    proceed(call);
    if (!call.succeeded())
        delete callback;
}

Word replacementFor(Function setter) {
    switch (setter) {
    case Function::clSetEventCallback: return toWord(onEvent);
    case Function::clSetMemObjectDestructorCallback:
        return toWord(onDestruction<Function::memoryDestructorCallback>);
    case Function::clSetContextDestructorCallback:
        return toWord(onDestruction<Function::contextDestructorCallback>);
    default: return toWord(onDestruction<Function::programReleaseCallback>);
    }
}

} // namespace

void setCallback(Invocation& call) {
    proceedWithOneShot(call, call.signature.find("pfn_notify"), replacementFor(call.function));
}

void enqueueSvmFree(Invocation& call) {
    proceedWithOneShot(call, call.signature.find("pfn_free_func"), toWord(onSvmFree));
}

void createContext(Invocation& call) {
    // The layer listens even when the program does not. User data without a callback is the driver's to
    // refuse.
    const std::size_t index = call.signature.find("pfn_notify");
    if (call.get(index) == 0 && call.get(index + 1) != 0)
        return proceed(call);
    Callback* callback = interpose(call, index, toWord(onContextError));
    proceed(call);
    callback->origin = call.result;
}

void proceedWithBuildCallback(Invocation& call) {
    const std::size_t index = call.signature.find("pfn_notify");
    if (call.get(index) != 0)
        interpose(call, index, toWord(onBuilt))->origin = toWord(&ThreadLog::current());
    proceed(call);
}

} // namespace clscope::capture
