#pragma once

#include "core/capture/instrument/owned.h"

#include <mutex>

namespace clscope::capture {

using SharedBuffer = std::shared_ptr<_cl_mem>;

/// The layer's working memory on one queue's device. A buffer is free again when nobody else holds it.
class BufferPool {
public:
    BufferPool(cl_context context, Word mostIdleBytes) : m_context(context), m_mostIdleBytes(mostIdleBytes) {}

    /// A buffer of at least that size, or null.
    SharedBuffer take(Word bytes);
    /// Gives back to the driver what is free and over the limit.
    void trim();

private:
    struct Entry {
        SharedBuffer buffer;
        Word bytes = 0;
    };

    cl_context m_context;
    Word m_mostIdleBytes;
    std::mutex m_mutex;
    std::vector<Entry> m_entries; ///< The one that was taken last comes first.
};

} // namespace clscope::capture
