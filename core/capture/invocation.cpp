#include "core/capture/invocation.h"

#include "core/session/shared_memory.h"

#include <fcntl.h>
#include <sys/uio.h>

#include <cerrno>

namespace clscope::capture {
namespace {

using api::Type;

static_assert(sizeof(void*) == sizeof(Word), "Arrays of handles and sizes are read as words.");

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

/// The words of a list of properties, with its closing zero.
std::size_t lengthOfProperties(const Word* words) {
    constexpr std::size_t maxProperties = 129;
    // The sizes of a partition by counts are a list of their own, whose end is a zero too.
    const std::size_t stride = words[0] == CL_DEVICE_PARTITION_BY_COUNTS ? 1 : 2;
    std::size_t count = 0;
    while (count + stride < maxProperties && words[count] != 0) {
        // A list of devices or of handle types inside the properties ends with a zero of its own.
        constexpr std::array<Word, 3> opensList{0x2051, 0x2053, 0x203F};
        std::size_t step = stride;
        if (std::ranges::count(opensList, words[count]) > 0)
            while (count + step < maxProperties && words[count + step - 1] != 0)
                ++step;
        if (!readable(words, (count + step + 1) * sizeof(Word)))
            break;
        count += step;
    }
    return count + 1;
}

} // namespace

cl_icd_dispatch driver{};

bool copyWithoutFault(void* destination, const void* source, std::size_t size) {
    const iovec to{destination, size};
    const iovec from{const_cast<void*>(source), size};
    const ssize_t copied = process_vm_readv(getpid(), &to, 1, &from, 1, 0);
    if (copied >= 0 || errno == EFAULT)
        return copied == static_cast<ssize_t>(size);
    // A sandbox forbids the call. The kernel still checks what is written to a pipe.
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        return false;
    std::size_t done = 0;
    for (ssize_t piece = 1; done < size && piece > 0; done += std::max<ssize_t>(piece, 0)) {
        piece = syscall(SYS_write, ends[1], static_cast<const char*>(source) + done,
                        std::min<std::size_t>(size - done, 4096));
        if (piece > 0)
            piece = read(ends[0], static_cast<char*>(destination) + done, piece);
    }
    close(ends[0]);
    close(ends[1]);
    return done == size;
}

std::string_view Invocation::bytes(Key key) const {
    constexpr std::size_t maxValueBytes = 64 << 10;
    const auto start = get<const char*>(key);
    if (!start)
        return {};
    const api::Parameter& parameter = m_signature.declared[key.in(m_signature)];
    if (parameter.type == Type::Text)
        return start;
    if (parameter.type == Type::Properties)
        return {start, lengthOfProperties(get<const Word*>(key)) * sizeof(Word)};
    if (!api::hasContents(parameter.type) && !api::returnsContents(parameter.type))
        return {};
    std::size_t count = parameter.maxCount;
    if (count == 0)
        count = parameter.bytes == 1 ? maxValueBytes : session::maxBlobBytes / sizeof(Word);
    if (!parameter.countName.empty())
        count = std::min<Word>(count, m_arguments[parameter.countIndex]);
    const std::size_t size = count * parameter.bytes;
    return {start, size <= sizeof(Word) || readable(start, size) ? size : 0};
}

Word Invocation::storedNumber(Key key) const {
    Word stored = 0;
    if (const auto place = get<const void*>(key))
        std::memcpy(&stored, place, m_signature.declared[key.in(m_signature)].bytes);
    return stored;
}

api::Sizes Invocation::handlesReturned() const {
    if (!has(Meaning::Found))
        return {&result, result != 0};
    const auto handles = get<const Word*>(Meaning::Found);
    return {handles, handles && succeeded()
                         ? std::min(number(Meaning::Room), storedNumber(Meaning::ReturnedSize))
                         : 0};
}

std::string Invocation::source() const {
    const api::Sizes strings = numbers(Meaning::Sources), lengths = numbers(Meaning::Lengths);
    std::string joined;
    for (std::size_t i = 0; i < strings.size() && strings[i] != 0; ++i) {
        const auto text = fromWord<const char*>(strings[i]);
        const Word length = i < lengths.size() && lengths[i] != 0 ? lengths[i] : session::maxBlobBytes;
        joined.append(text, strnlen(text, std::min(length, session::maxBlobBytes)));
    }
    return joined;
}

void proceedWithSource(Invocation& call, const std::string& text) {
    const char* strings = text.c_str();
    const std::size_t length = text.size();
    const Substitution count(call, std::size_t{1}, 1), sources(call, Meaning::Sources, &strings),
        lengths(call, Meaning::Lengths, &length);
    call.proceed();
}

void Invocation::answerWith(const void* value, std::size_t size) {
    const auto destination = get<void*>(Meaning::Answer);
    conclude(destination && number(Meaning::Room) < size ? CL_INVALID_VALUE : CL_SUCCESS);
    if (!succeeded())
        return;
    if (destination && size > 0)
        std::memcpy(destination, value, size);
    if (const auto sizeReturned = get<std::size_t*>(Meaning::ReturnedSize))
        *sizeReturned = size;
}

} // namespace clscope::capture
