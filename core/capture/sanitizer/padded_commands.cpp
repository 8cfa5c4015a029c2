#include "core/capture/sanitizer/padded_commands.h"

#include "core/capture/sanitizer/guards.h"
#include "core/capture/tracking/registry.h"

namespace clscope::capture {
namespace {

/// A native kernel's arguments follow these words: its function, the number of pointers to move, and for each
/// its place and how far. They are padded to keep the alignment that the driver gives.
constexpr std::size_t wordsBeforeNativeArguments(std::size_t pointers) {
    return (2 + 2 * pointers + 15) / 16 * 16;
}

void runShiftedNativeKernel(void* block) {
    Word* const words = static_cast<Word*>(block);
    char* const arguments = reinterpret_cast<char*>(words + wordsBeforeNativeArguments(words[1]));
    for (Word i = 0; i < words[1]; ++i) {
        char* const place = arguments + words[2 + 2 * i];
        const Word pointer = api::valueIn<Word>({place, sizeof(Word)}) + words[3 + 2 * i];
        std::memcpy(place, &pointer, sizeof pointer);
    }
    fromWord<void (*)(void*)>(words[0])(arguments);
}

} // namespace

PaddedCommand::PaddedCommand(Invocation& call) : m_call(call) {
    const api::CommandKind kind = call.signature().effect.command;
    if (kind == api::CommandKind::Free) {
        freeWholeAllocations();
    } else if (kind == api::CommandKind::NativeKernel) {
        shiftNativeArguments();
    } else if (kind == api::CommandKind::Copy && call.has(Meaning::Region)) {
        copyInsidePadding(api::sourceEnd);
        copyInsidePadding(api::targetEnd);
    }
}

void PaddedCommand::freeWholeAllocations() {
    const api::Sizes given = m_call.numbers(Meaning::Objects);
    if (given.empty() ||
        m_call.number(Meaning::Callback) != 0) // The program's function gets its own addresses.
        return;
    std::vector<Word> addresses(given.begin(), given.end());
    for (Word& address : addresses)
        if (const TrackedPointer allocation = registry().find(address, ObjectKind::Svm))
            address -= guardsOf(*allocation).front;
    substitute(Meaning::Objects, keep(std::move(addresses)));
}

void PaddedCommand::copyInsidePadding(const api::TransferEnd& end) {
    const TrackedPointer buffer = registry().objectOf(m_call, end.memory);
    if (!buffer || !buffer->placed.buffer)
        return;
    const api::Region region = api::regionOf(m_call, end, [this](Meaning image) {
        return api::ImageShape{.pixelBytes = valueAnswer<Word>(
                                   driver.clGetImageInfo, m_call.get<cl_mem>(image), CL_IMAGE_ELEMENT_SIZE)};
    });
    const api::Sizes origin = m_call.numbers(end.origin);
    // What does not fit is left for the driver to refuse.
    if (region.bytes() == 0 || region.end() > buffer->size || (m_call.has(end.origin) && origin.size() != 3))
        return;
    if (!origin.empty())
        substitute(end.origin, keep({origin[0] + buffer->placed.offset, origin[1], origin[2]}));
    substitute(end.offset, region.offset + buffer->placed.offset);
    substitute(end.memory, buffer->placed.buffer);
}

void PaddedCommand::shiftNativeArguments() {
    const api::Sizes given = m_call.numbers(Meaning::Objects);
    const Word start = m_call.number(Meaning::HostData), size = m_call.number(Meaning::ArgumentSize);
    std::vector<Word> buffers(given.begin(), given.end()), places(given.size());
    const std::size_t header = wordsBeforeNativeArguments(given.size());
    if (given.empty() || size < sizeof(Word) || size > 1 << 24 ||
        m_call.number(Meaning::NativeFunction) == 0 ||
        !copyWithoutFault(places.data(), m_call.get<void*>(Meaning::HandlePlaces), given.size_bytes()))
        return;
    std::vector<Word> block(header + session::wordsFor(size));
    if (!copyWithoutFault(&block[header], fromWord<void*>(start), size))
        return;
    block[0] = m_call.number(Meaning::NativeFunction);
    block[1] = given.size();
    for (std::size_t i = 0; i < given.size(); ++i) {
        const Word place = block[2 + 2 * i] = places[i] - start;
        if (place > size - sizeof(Word))
            return;
        places[i] = toWord(&block[header]) + place;
        if (const TrackedPointer buffer = registry().find(given[i], ObjectKind::Buffer);
            buffer && buffer->kind == ObjectKind::Buffer && buffer->root().placed.buffer) {
            buffers[i] = toWord(buffer->storage().buffer);
            block[3 + 2 * i] = buffer->storage().offset;
            std::memcpy(fromWord<void*>(places[i]), &buffers[i], sizeof(Word));
        }
    }
    substitute(Meaning::NativeFunction, runShiftedNativeKernel);
    substitute(Meaning::ArgumentSize, header * sizeof(Word) + size);
    substitute(Meaning::HostData, keep(std::move(block)));
    substitute(Meaning::Objects, keep(std::move(buffers)));
    substitute(Meaning::HandlePlaces, keep(std::move(places)));
}

} // namespace clscope::capture
