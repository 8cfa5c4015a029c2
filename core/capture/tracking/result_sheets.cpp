#include "core/capture/tracking/result_sheets.h"

namespace clscope::capture {
namespace {

constexpr Word sharedSheetBytes = 256 << 10, mostIdleSheetBytes = 8 << 20;
constexpr int mostCommandsOfSheet = 64;

} // namespace

std::optional<Word> ResultSheet::reserve(Word bytes) {
    constexpr Word alignment = 16;
    if (m_used + bytes > m_room)
        return std::nullopt;
    return std::exchange(m_used, std::min(m_used + (bytes + alignment - 1) / alignment * alignment, m_room));
}

cl_int ResultSheet::fetch(cl_command_queue queue, cl_uint count, const cl_event* follows, cl_event* event) {
    m_bytes.resize(m_used);
    return m_used == 0 ? driver.clEnqueueMarkerWithWaitList(queue, count, follows, event)
                       : driver.clEnqueueReadBuffer(queue, buffer.get(), CL_FALSE, 0, m_used, m_bytes.data(),
                                                    count, follows, event);
}

QueueSheets::QueueSheets(cl_command_queue queue, cl_context context)
    : device(valueAnswer<cl_device_id>(driver.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE)),
      isGpu(!(valueAnswer<cl_device_type>(driver.clGetDeviceInfo, device, CL_DEVICE_TYPE) &
              CL_DEVICE_TYPE_CPU)),
      m_queue(queue), m_pool(context, mostIdleSheetBytes) {}

bool QueueSheets::countCommand() {
    return ++m_commands > mostCommandsOfSheet && isGpu;
}

SheetPointer QueueSheets::ownSheet(Word bytes) {
    SharedBuffer buffer = m_pool.take(bytes);
    return buffer ? std::make_shared<ResultSheet>(std::move(buffer), bytes) : nullptr;
}

SheetPointer QueueSheets::join() {
    SheetPointer fresh;
    std::unique_lock lock(m_mutex);
    if (!m_shared) {
        lock.unlock();
        fresh = ownSheet(sharedSheetBytes);
        if (!fresh)
            return nullptr;
        // The layer's own thread may be the one to close it, while the program lets go of the queue.
        driver.clRetainCommandQueue(m_queue);
        lock.lock();
        if (m_shared) // Another thread's has come first.
            fresh->m_isClosed = true;
        else
            m_shared = fresh;
    }
    const SheetPointer& sheet = fresh ? fresh : m_shared;
    ++sheet->m_enqueuing;
    ++sheet->m_commands;
    return sheet;
}

std::optional<Word> QueueSheets::reserve(ResultSheet& joined, Word bytes) {
    const std::lock_guard lock(m_mutex);
    return joined.reserve(bytes);
}

void QueueSheets::leave(const SheetPointer& joined) {
    std::unique_lock lock(m_mutex);
    --joined->m_enqueuing;
    if (joined == m_shared &&
        (joined->m_commands >= mostCommandsOfSheet || joined->m_used > sharedSheetBytes / 2)) {
        joined->m_isClosed = true;
        m_shared = nullptr;
    }
    fetchIfDue(joined, lock);
}

void QueueSheets::close() {
    std::unique_lock lock(m_mutex);
    if (const SheetPointer sheet = std::exchange(m_shared, nullptr)) {
        sheet->m_isClosed = true;
        fetchIfDue(sheet, lock);
    }
}

void QueueSheets::fetchIfDue(const SheetPointer& sheet, std::unique_lock<std::mutex>& lock) {
    if (!sheet->m_isClosed || sheet->m_enqueuing > 0)
        return;
    lock.unlock();
    if (cl_event read = nullptr; sheet->fetch(m_queue, 0, nullptr, &read) == CL_SUCCESS)
        sheet->read = adoptEvent(read);
    sheet->isFetched = true;
    driver.clReleaseCommandQueue(m_queue);
}

} // namespace clscope::capture
