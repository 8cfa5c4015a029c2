#pragma once

#include "core/capture/owned.h"

namespace clscope::capture {

using SharedBuffer = std::shared_ptr<_cl_mem>;

/// The layer's working memory on one queue's device. A buffer comes back when nobody holds it any more, since
/// making and releasing one each cost a GPU more than most launches.
class BufferPool {
public:
    BufferPool(cl_context context, Word mostIdleBytes);

    /// A buffer of at least that size, or null.
    SharedBuffer take(Word bytes);

private:
    class Idle;

    cl_context m_context;
    std::shared_ptr<Idle> m_idle;
};

} // namespace clscope::capture
