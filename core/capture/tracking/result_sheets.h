#pragma once

#include "core/capture/buffer_pool.h"
#include "core/capture/tracking/tracked.h"

#include <atomic>
#include <mutex>
#include <optional>

/// Where the layer's own kernels leave what they find.
///
/// On a GPU, an event or a read costs a short launch more than the launch does. So the launches of an
/// in-order queue whose end the program can't see are *quiet*: they have no event, nor have the layer's
/// kernels behind them, and many share one sheet. It is read before the program can learn that they are over,
/// and that read's event stands for them all.
namespace clscope::capture {

class ResultSheet {
public:
    ResultSheet(SharedBuffer memory, Word room) : buffer(std::move(memory)), m_room(room) {}

    const SharedBuffer buffer;

    /// The offset of so many new bytes. Hold the mutex of the queue's sheets if it is shared.
    std::optional<Word> reserve(Word bytes);
    /// Enqueues the read of all that was reserved.
    cl_int fetch(cl_command_queue queue, cl_uint count, const cl_event* follows, cl_event* event);
    /// Once that read is over.
    std::string_view bytes() const { return m_bytes; }

    /// Whether the read has been enqueued, or has failed to be. Only then may `read` be used.
    std::atomic<bool> isFetched = false;
    SharedEvent read;

private:
    friend class QueueSheets;

    const Word m_room;
    Word m_used = 0;
    std::string m_bytes;
    int m_commands = 0;
    int m_enqueuing = 0; ///< Commands that are still adding kernels.
    bool m_isClosed = false;
};
using SheetPointer = std::shared_ptr<ResultSheet>;

struct ResultPlace {
    SheetPointer sheet; ///< Null if the device has no room.
    Word offset = 0;
    Word size = 0;

    std::string_view bytes() const { return sheet->bytes().substr(offset, size); }
};

/// The part of a queue that gives out sheets.
class QueueSheets {
public:
    QueueSheets(cl_command_queue queue, cl_context context);

    const cl_device_id device;
    const bool isGpu;

    /// Counts a command, and says whether it may be quiet as far as the queue goes. A short run gains
    /// nothing.
    bool countCommand();
    SheetPointer ownSheet(Word bytes);

    /// The sheet that quiet commands share now, or null. Call leave() when all its kernels are enqueued.
    SheetPointer join();
    std::optional<Word> reserve(ResultSheet& joined, Word bytes);
    void leave(const SheetPointer& joined);
    /// Has the shared sheet read, as soon as all have left it.
    void close();

private:
    void fetchIfDue(const SheetPointer& sheet, std::unique_lock<std::mutex>& lock);

    const cl_command_queue m_queue;
    BufferPool m_pool;
    std::atomic<Word> m_commands = 0;
    std::mutex m_mutex; ///< The driver is never called under it.
    SheetPointer m_shared;
};

} // namespace clscope::capture
