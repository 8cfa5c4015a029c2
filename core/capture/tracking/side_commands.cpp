#include "core/capture/tracking/side_commands.h"

#include "core/base/huge_pages.h"
#include "core/capture/command_list.h"
#include "core/capture/process_state.h"
#include "core/capture/spare_memory.h"
#include "core/capture/thread_log.h"
#include "core/capture/tracking/pending_commands.h"
#include "core/session/shared_memory.h"

#include <algorithm>

namespace clscope::capture {
namespace {

/// Memory of earlier commands. Allocating and clearing it anew would cost a small launch more than its reads
/// do.
struct SpareMemory {
    static constexpr std::size_t mostPieces = 256, largestPiece = 96 << 10;

    std::mutex mutex;
    std::vector<SideCommands::Bytes> pieces;

    SpareMemory() { pieces.reserve(mostPieces); }
};

} // namespace

SideCommands::SideCommands(const Invocation& launch, cl_command_queue queue,
                           std::shared_ptr<QueueSheets> sheets, SheetPointer shared)
    : m_queue(queue), m_token(launch.commandToken), m_sheets(std::move(sheets)),
      m_sharedSheet(std::move(shared)) {
    for (const Word event : launch.numbers(Meaning::WaitList))
        m_follows.push_back(fromWord<cl_event>(event));
}

SideCommands::Bytes SideCommands::keep(Word size) {
    m_heldBytes += size;
    s_heldBytes += size;
    countOwnMemory(static_cast<std::int64_t>(size));
    auto& spare = processState<SpareMemory>();
    if (const std::lock_guard lock(spare.mutex); !spare.pieces.empty()) {
        const auto latest = spare.pieces.rbegin(),
                   searched = latest + std::min<std::ptrdiff_t>(std::ssize(spare.pieces), 8);
        const auto fits =
            std::find_if(latest, searched, [size](const Bytes& piece) { return piece->size() == size; });
        std::iter_swap(latest, fits == searched ? latest : fits);
        Bytes piece = std::move(*latest);
        spare.pieces.pop_back();
        if (piece->size() == size)
            return m_memory.emplace_back(std::move(piece));
    }
    return m_memory.emplace_back(allocate(size));
}

SideCommands::Bytes SideCommands::allocate(Word size) {
    Bytes bytes = std::make_shared<std::string>();
    bytes->reserve(size);
    preferHugePages(bytes->data(), size);
    bytes->resize(size);
    return bytes;
}

SideCommands::~SideCommands() {
    s_heldBytes -= m_heldBytes;
    countOwnMemory(-static_cast<std::int64_t>(m_heldBytes));
    m_conclusions.clear();
    auto& spare = processState<SpareMemory>();
    const std::lock_guard lock(spare.mutex);
    for (Bytes& piece : m_memory)
        if (piece.use_count() == 1 && piece->capacity() <= SpareMemory::largestPiece &&
            spare.pieces.size() < SpareMemory::mostPieces)
            spare.pieces.push_back(std::move(piece));
}

SideCommands::Bytes SideCommands::read(Storage from, Word size, bool hostMayRead) {
    Bytes bytes = keep(size);
    const auto readBuffer = [&](cl_mem buffer, Word offset, auto... events) {
        return driver.clEnqueueReadBuffer(m_queue, buffer, CL_FALSE, offset, size, bytes->data(), events...);
    };
    const auto command = [&](cl_uint count, const cl_event* follows, cl_event* event) {
        if (!from.buffer)
            return driver.clEnqueueSVMMemcpy(m_queue, CL_FALSE, bytes->data(), fromWord<void*>(from.offset),
                                             size, count, follows, event);
        if (hostMayRead)
            return readBuffer(from.buffer, from.offset, count, follows, event);
        const auto context = valueAnswer<cl_context>(driver.clGetCommandQueueInfo, m_queue, CL_QUEUE_CONTEXT);
        cl_int status = CL_SUCCESS;
        cl_mem copy = driver.clCreateBuffer(context, CL_MEM_READ_WRITE, size, nullptr, &status);
        if (!copy)
            return status;
        cl_event copied = nullptr;
        status = driver.clEnqueueCopyBuffer(m_queue, from.buffer, copy, from.offset, 0, size, count, follows,
                                            &copied);
        if (status == CL_SUCCESS) {
            m_events.push_back(adoptEvent(copied));
            status = readBuffer(copy, 0, 1, &copied, event);
        }
        driver.clReleaseMemObject(copy);
        return status;
    };
    if (size == 0 || !enqueue(command))
        bytes->clear();
    return bytes;
}

std::array<std::size_t, 3> regionOfImage(cl_mem image) {
    const auto extent = [image](cl_uint query) {
        return valueAnswer<std::size_t>(driver.clGetImageInfo, image, query);
    };
    std::array<std::size_t, 3> region{extent(CL_IMAGE_WIDTH), extent(CL_IMAGE_HEIGHT),
                                      extent(CL_IMAGE_DEPTH)};
    const auto type = valueAnswer<cl_mem_object_type>(driver.clGetMemObjectInfo, image, CL_MEM_TYPE);
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        region[type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2] = extent(CL_IMAGE_ARRAY_SIZE);
    std::ranges::replace(region, 0, 1);
    return region;
}

bool SideCommands::write(Storage to, std::string_view bytes) {
    return enqueue([&](auto... events) {
        return to.buffer ? driver.clEnqueueWriteBuffer(m_queue, to.buffer, CL_FALSE, to.offset, bytes.size(),
                                                       bytes.data(), events...)
                         : driver.clEnqueueSVMMemcpy(m_queue, CL_FALSE, fromWord<void*>(to.offset),
                                                     bytes.data(), bytes.size(), events...);
    });
}

bool SideCommands::fill(Storage to, Word size, std::uint8_t byte) {
    // Some drivers fill with one copy for each repeat of the pattern, so a wide pattern is quicker.
    std::array<std::uint8_t, 16> pattern{};
    pattern.fill(byte);
    const Word width = (to.offset | size) % pattern.size() == 0 ? pattern.size() : 1;
    return enqueue([&](auto... events) {
        return driver.clEnqueueFillBuffer(m_queue, to.buffer, pattern.data(), width, to.offset, size,
                                          events...);
    });
}

template <typename Enqueue>
bool SideCommands::enqueueBehindAll(Enqueue command) {
    std::vector<cl_event> all = m_follows;
    for (const SharedEvent& event : m_events)
        all.push_back(event.get());
    m_follows.swap(all);
    const bool added = enqueue(command);
    if (!m_keepsOrder)
        m_follows.swap(all);
    return added;
}

ResultPlace SideCommands::reserve(Word bytes) {
    if (const auto offset = m_sharedSheet ? m_sheets->reserve(*m_sharedSheet, bytes) : std::nullopt)
        return {m_sharedSheet, *offset, bytes};
    SheetPointer own = m_sheets ? m_sheets->ownSheet(bytes) : nullptr;
    if (own) {
        own->reserve(bytes);
        keepAlive(own);
    }
    return {std::move(own), 0, bytes};
}

bool SideCommands::addKernel(cl_kernel kernel, std::span<const std::size_t> global,
                             std::span<const std::size_t> local) {
    const auto launch = [&](auto... events) {
        return driver.clEnqueueNDRangeKernel(m_queue, kernel, global.size(), nullptr, global.data(),
                                             local.data(), events...);
    };
    if (!m_sharedSheet)
        return enqueueBehindAll(launch);
    return launch(static_cast<cl_uint>(m_follows.size()), m_follows.empty() ? nullptr : m_follows.data(),
                  nullptr) == CL_SUCCESS;
}

bool SideCommands::fetch(const ResultPlace& place) {
    if (place.sheet == m_sharedSheet)
        return true;
    const bool added =
        enqueueBehindAll([&](auto... events) { return place.sheet->fetch(m_queue, events...); });
    place.sheet->read = added ? latest() : nullptr;
    place.sheet->isFetched = true;
    return added;
}

void SideCommands::proceed(Invocation& call) {
    std::vector<cl_event> waitList = m_follows;
    for (const SharedEvent& event : m_events)
        waitList.push_back(event.get());
    const std::size_t countIndex = call.signature()[Meaning::WaitList].countIndex;
    const Substitution list(call, Meaning::WaitList, waitList.data(), !m_events.empty());
    const Substitution count(call, countIndex, waitList.size(), !m_events.empty());
    call.proceed();
    const SharedEvent& launch = call.tracked->command->event(call);
    if (!launch && !(m_sharedSheet && call.succeeded())) {
        m_conclusions.clear();
        if (usesMemoryOfProgram(call.tracked->command->work) && ThreadLog::current().callbackDepth == 0)
            awaitOwnCommands(m_queue, m_events);
        return;
    }
    m_follows.clear();
    if (launch) {
        m_follows.push_back(launch.get());
        m_events.push_back(launch);
    }
    const std::size_t firstTrailing = m_events.size();
    for (const auto& step : std::exchange(m_afterLaunch, {}))
        step();
    if (m_events.size() > firstTrailing && usesMemoryOfProgram(call.tracked->command->work))
        protectMemoryOfProgram(call, firstTrailing);
}

void SideCommands::protectMemoryOfProgram(const Invocation& launch, std::size_t firstTrailing) {
    const std::span trailing =
        std::span(m_events).subspan(launch.tracked->command->inOrder ? m_events.size() - 1 : firstTrailing);
    if (launch.blocks())
        awaitOwnCommands(m_queue, trailing);
    else
        m_trailing.emplace(m_events[firstTrailing - 1].get(), m_queue, trailing);
}

bool endWithin(cl_command_queue queue, std::span<const SharedEvent> events, Nanoseconds patience) {
    // No sooner than this: once a queue is flushed, rusticl's clFinish no longer waits for it.
    if (patience > 0 && !events.empty() && stateOf(events.back().get()) > CL_COMPLETE)
        driver.clFlush(queue);
    constexpr Nanoseconds withoutSleep = 1'000'000; // Most of these commands are shorter than a sleep.
    const Nanoseconds start = session::monotonicNow();
    for (const SharedEvent& event : events) {
        while (stateOf(event.get()) > CL_COMPLETE) {
            const Nanoseconds waited = session::monotonicNow() - start;
            if (waited >= patience)
                return false;
            if (waited < withoutSleep)
                sched_yield();
            else
                usleep(20);
        }
    }
    return true;
}

bool SideCommands::endedWell() const {
    return std::ranges::all_of(m_events,
                               [](const SharedEvent& event) { return stateOf(event.get()) == CL_COMPLETE; });
}

void SideCommands::drawConclusions() const {
    if (endedWell())
        for (const auto& step : m_conclusions)
            step();
}

} // namespace clscope::capture
