#pragma once

#include "core/capture/instrument/launch_lock.h"
#include "core/capture/instrument/owned.h"

namespace clscope::capture {

/// The buffers in which one queue's twins keep their state. An in-order queue needs just one.
class StatePool {
public:
    StatePool(cl_context context, cl_device_id device, bool inOrder);

    /// Hold it while enqueuing the commands that clear, use and read a buffer.
    LaunchMutex enqueuing;

    /// The most that the next buffer should hold.
    Word room() const;
    /// A buffer of at least that size, which no other launch uses at the same time for as long as it is held.
    std::shared_ptr<_cl_mem> take(Word bytes);

private:
    struct Entry {
        std::shared_ptr<_cl_mem> buffer;
        Word bytes;
    };
    bool isFree(const Entry& entry) const { return m_inOrder || entry.buffer.use_count() == 1; }

    cl_context m_context;
    bool m_inOrder;
    Word m_budget;
    std::vector<Entry> m_entries;
};

} // namespace clscope::capture
