#include "core/capture/recording/call_records.h"

namespace clscope::capture {
namespace {

using api::Type;

std::string namesOf(const Invocation& call, std::size_t index) {
    std::string names;
    for (const Word name : call.numbers(index))
        names.append(name ? fromWord<const char*>(name) : "").push_back('\n');
    return names;
}

/// A depth image's colour is one float, and any other's four components. Only the driver knows which this is,
/// and a handle that may be stale must not reach it, so the colour is copied in a way that no tool objects
/// to.
void putColor(ThreadLog& log, const char* color) {
    std::array<char, 16> copy{};
    log.putBlob(copy.data(), copyWithoutFault(copy.data(), color, copy.size())     ? copy.size()
                             : copyWithoutFault(copy.data(), color, sizeof(float)) ? sizeof(float)
                                                                                   : 0);
}

void putContents(ThreadLog& log, const Invocation& call, std::size_t index) {
    const api::Parameter& parameter = call.signature().declared[index];
    if (parameter.type == Type::Sources)
        log.putBlob(call.source());
    else if (parameter.type == Type::Names)
        log.putBlob(namesOf(call, index));
    else if (parameter.meaning == Meaning::Color)
        putColor(log, call.get<const char*>(index));
    else
        log.putBlob(call.bytes(index));
}

void putAnswer(ThreadLog& log, const Invocation& call) {
    constexpr Word maxAnswerBytes = 128;
    std::size_t size = std::min(call.number(Meaning::Room), maxAnswerBytes);
    const auto answer = call.get<const char*>(Meaning::Answer);
    if (call.number(Meaning::ReturnedSize) != 0)
        size = std::min(size, call.storedNumber(Meaning::ReturnedSize));
    else if (answer && size > 3 * sizeof(Word)) // In a roomy buffer, the program's own data follows the text.
        size = strnlen(answer, size);
    log.putBlob(answer, size);
}

void putOutputs(ThreadLog& log, const Invocation& call) {
    const api::Signature& signature = call.signature();
    for (std::size_t i = 0; i < signature.count; ++i) {
        switch (signature.declared[i].type) {
        case Type::OutEvent: log.put(call.eventIsOurs ? 0 : call.storedNumber(i)); break;
        case Type::OutHandles:
            log.putBlob(call.handlesReturned().data(), call.handlesReturned().size_bytes());
            break;
        case Type::OutSizes: log.putBlob(call.bytes(i)); break;
        case Type::OutData: putAnswer(log, call); break;
        case Type::OutNumber: log.put(call.storedNumber(i)); break;
        default: break;
        }
    }
}

} // namespace

void putEntry(ThreadLog& log, Invocation& call) {
    const api::Signature& signature = call.signature();
    for (std::size_t i = 0; i < signature.count; ++i) {
        const Type type = signature.declared[i].type;
        const Word argument = call.number(i);
        if (type < Type::Handles || argument == 0)
            log.put(argument);
        else if (api::isOutput(type))
            log.put(1);
        else
            putContents(log, call, i);
    }
    if (call.role() == Role::Enqueue)
        log.put(call.commandToken = log.nextCommandToken());
}

void putReturn(ThreadLog& log, const Invocation& call, bool timed) {
    log.putFirst(toWord(call.status), call.result, timed);
    if (call.succeeded() && call.signature().hasOutputs)
        putOutputs(log, call);
}

} // namespace clscope::capture
