#pragma once

#include "core/session/record.h"

#include <filesystem>
#include <unordered_set>

namespace clscope::record {

/// The contents of memory that a session no longer needs once its first part is skipped: those that no record
/// after that part refers to, nor any of the launch of --capture-launch.
class NeedlessBytes {
public:
    /// The part is the chunks of records that begin within the first `skippedBytes` of those.
    NeedlessBytes(const std::filesystem::path& file, std::uint64_t skippedBytes);

    bool hasBlob(session::Word number) const { return m_blobs.contains(number); }
    bool has(const session::Record& record) const;
    /// Before compression, as the budget counts them.
    std::uint64_t size() const { return m_size; }

private:
    std::unordered_set<session::Word> m_blobs;
    std::uint64_t m_size = 0;
};

} // namespace clscope::record
