#pragma once

#include "core/session/shared_memory.h"
#include "core/session/writer.h"

#include <memory>

namespace clscope::record {

/// Keeps a session within a size by putting a shorter one in its place from time to time. That one has the
/// latest chunks as they are, and all before them as one skipped part. It is made on another thread, and the
/// file is a whole session at every moment.
///
/// Large blobs do not count, since their options have limits of their own. Those that only the skipped part
/// needs are emptied.
class SizeCap {
public:
    static constexpr std::uint64_t smallest = 1 << 20;

    SizeCap(session::Writer& writer, std::filesystem::path file, std::uint64_t bytes);
    ~SizeCap();

    /// Call it often. It waits only when the file has reached the cap. Throws Error.
    void enforce();
    /// Lets the layer know how far the file has come, and gives back the budget of the contents that it has
    /// lost.
    void tell(session::SharedMemory& shared);
    /// For when all has been written.
    void finish();

private:
    struct Shorter;

    void start();
    void replace();

    session::Writer& m_writer;
    std::filesystem::path m_file;
    std::uint64_t m_cap;
    std::uint64_t m_startAt;
    std::uint64_t m_droppedRecordBytes = 0;
    std::uint64_t m_droppedContentBytes = 0; ///< Since the last tell().
    std::future<std::unique_ptr<Shorter>> m_shortening;
};

} // namespace clscope::record
