#include "core/capture/call_records.h"

#include <sys/uio.h>

#include <cerrno>

namespace clscope::capture {
namespace {

using api::Type;

static_assert(sizeof(void*) == sizeof(Word), "Arrays of handles and sizes are recorded as words.");

constexpr std::size_t maxValueBytes = 64 << 10;
constexpr std::size_t maxAnswerBytes = 128;
constexpr std::size_t maxProperties = 129;

/// A wrong count is the driver's to refuse, so it must not make the layer fault first. Only a read that
/// leaves the first element's page can do that.
bool readable(const void* start, std::size_t size) {
    constexpr Word page = 4096;
    const Word first = toWord(start);
    char probe = 0;
    for (Word address = (first / page + 1) * page; address < first + size; address += page)
        if (!copyWithoutFault(&probe, fromWord<const void*>(address), 1))
            return false;
    return true;
}

std::size_t countOf(const Invocation& call, const api::Parameter& parameter) {
    return parameter.fixedCount != 0 ? parameter.fixedCount : call.arguments[parameter.countIndex];
}

void putBytes(ThreadLog& log, const void* bytes, std::size_t size) {
    size = std::min(size, maxValueBytes);
    log.putBlob(bytes, size <= sizeof(Word) || !bytes || readable(bytes, size) ? size : 0);
}

void putWords(ThreadLog& log, std::span<const Word> words) {
    log.putBlob(words.data(), words.size_bytes());
}

std::string namesOf(const Invocation& call, std::size_t index) {
    std::string names;
    for (const Word name : arrayOf(call, index))
        names.append(name ? fromWord<const char*>(name) : "").push_back('\n');
    return names;
}

void putContents(ThreadLog& log, const Invocation& call, std::size_t index) {
    const api::Parameter& parameter = call.signature.declared[index];
    const auto pointer = call.get<const char*>(index);
    if (!pointer)
        return log.put(0);
    switch (parameter.type) {
    case Type::Text: return log.putBlob(pointer);
    case Type::Sources: return log.putBlob(joinedSources(call, index));
    case Type::Names: return log.putBlob(namesOf(call, index));
    case Type::Properties: return putWords(log, propertyList(toWord(pointer)));
    case Type::Data:
    case Type::KernelArgument:
    case Type::ImageFormat:
    case Type::ImageDescription: return putBytes(log, pointer, countOf(call, parameter));
    default: return putWords(log, arrayOf(call, index));
    }
}

/// cl_uint counts and names are the only outputs of four bytes.
Word storedNumber(const Invocation& call, std::size_t index) {
    const std::string_view name = call.signature.declared[index].name;
    const bool narrow = name.starts_with("num_") || name.starts_with("gl_");
    Word number = 0;
    if (const auto pointer = call.get<const void*>(index))
        std::memcpy(&number, pointer, narrow ? sizeof(cl_uint) : sizeof number);
    return number;
}

void putAnswer(ThreadLog& log, const Invocation& call, std::size_t index) {
    std::size_t size = std::min(countOf(call, call.signature.declared[index]), maxAnswerBytes);
    const auto answer = call.get<const char*>(index);
    if (call.get(index + 1) != 0)
        size = std::min(size, storedNumber(call, index + 1));
    else if (answer && size > 3 * sizeof(Word))
        size =
            strnlen(answer, size); // What lies beyond the answer in a roomy buffer is the program's own data.
    log.putBlob(answer, size);
}

void putOutputs(ThreadLog& log, const Invocation& call) {
    for (std::size_t i = 0; i < call.signature.count; ++i) {
        switch (call.signature.declared[i].type) {
        case Type::OutEvent: log.put(call.get(i) && !call.eventIsOurs ? *call.get<const Word*>(i) : 0); break;
        case Type::OutHandles: putWords(log, handlesReturned(call, i)); break;
        case Type::OutData: putAnswer(log, call, i); break;
        case Type::OutNumber: log.put(storedNumber(call, i)); break;
        default: break;
        }
    }
}

} // namespace

bool copyWithoutFault(void* destination, const void* source, std::size_t size) {
    const iovec to{destination, size};
    const iovec from{const_cast<void*>(source), size};
    const ssize_t copied = process_vm_readv(getpid(), &to, 1, &from, 1, 0);
    if (copied >= 0 || errno == EFAULT)
        return copied == static_cast<ssize_t>(size);
    // A sandbox forbids the call. The kernel still checks what is written to a pipe.
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0)
        return false;
    std::size_t done = 0;
    for (ssize_t piece = 1; done < size && piece > 0; done += std::max<ssize_t>(piece, 0)) {
        piece =
            write(ends[1], static_cast<const char*>(source) + done, std::min<std::size_t>(size - done, 4096));
        if (piece > 0)
            piece = read(ends[0], static_cast<char*>(destination) + done, piece);
    }
    close(ends[0]);
    close(ends[1]);
    return done == size;
}

std::span<const Word> arrayOf(const Invocation& call, std::size_t index) {
    const auto words = call.get<const Word*>(index);
    if (!words)
        return {};
    const api::Parameter& parameter = call.signature.declared[index];
    const std::size_t limit = parameter.countName == "work_dim" ? 3 : maxBlobBytes / sizeof(Word);
    const std::size_t count = std::min(countOf(call, parameter), limit);
    return {words, readable(words, count * sizeof(Word)) ? count : 0};
}

std::span<const Word> handlesReturned(const Invocation& call, std::size_t index) {
    const auto handles = call.get<const Word*>(index);
    return {handles, handles ? std::min(call.get(index - 1), storedNumber(call, index + 1)) : 0};
}

std::span<const Word> propertyList(Word pointer) {
    const auto words = fromWord<const Word*>(pointer);
    if (!words)
        return {};
    // The sizes of a partition by counts are a list of their own, whose end is a zero too.
    const std::size_t stride = words[0] == CL_DEVICE_PARTITION_BY_COUNTS ? 1 : 2;
    std::size_t count = 0;
    while (count + stride < maxProperties && words[count] != 0 && readable(words, (count + stride + 1) * 8))
        count += stride;
    return {words, count + 1};
}

std::string joinedSources(const Invocation& call, std::size_t index) {
    const std::span<const Word> strings = arrayOf(call, index);
    const std::span<const Word> lengths = arrayOf(call, index + 1);
    std::string source;
    for (std::size_t i = 0; i < strings.size() && strings[i] != 0; ++i) {
        const auto text = fromWord<const char*>(strings[i]);
        const bool counted = i < lengths.size() && lengths[i] != 0;
        source.append(text, strnlen(text, counted ? std::min(lengths[i], maxBlobBytes) : maxBlobBytes));
    }
    return source;
}

void putEntry(ThreadLog& log, Invocation& call) {
    const api::Signature& signature = call.signature;
    for (std::size_t i = 0; i < signature.count; ++i) {
        const Type type = signature.declared[i].type;
        const Word argument = call.arguments[i];
        if (api::hasContents(type))
            putContents(log, call, i);
        else
            log.put(api::isOutput(type) ? argument != 0 : argument);
    }
    if (call.role() == api::Role::Enqueue)
        log.put(call.commandToken = log.nextCommandToken());
}

void putReturn(ThreadLog& log, const Invocation& call, bool timed) {
    log.put(toWord(call.status));
    log.put(call.result);
    log.put(timed);
    if (call.succeeded())
        putOutputs(log, call);
}

} // namespace clscope::capture
