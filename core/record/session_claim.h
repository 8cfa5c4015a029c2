#pragma once

#include "core/base/files.h"

#include <optional>
#include <vector>

namespace clscope::record {

/// Throws Error unless a new session may take the place of whatever is at `path`.
void requireSessionOrNothing(const std::filesystem::path& path);

/// One recording's hold on its file. While it lasts, no other recording can take that name.
class SessionClaim {
public:
    /// In `output`, %r is the MPI rank, %p the process id and %h the host. With none, takes PROGRAM.clscope
    /// or the first free name like it. Throws Error when `output` is a file of another kind, or is being
    /// recorded.
    SessionClaim(const std::filesystem::path& output, const std::filesystem::path& program);
    SessionClaim(const SessionClaim&) = delete;
    SessionClaim& operator=(const SessionClaim&) = delete;

    const std::filesystem::path& path() const { return m_path; }
    /// Where to write. An older session stays until this is committed.
    DraftFile& draft() { return *m_draft; }

private:
    /// An open file with a lock on it. One that it made is removed again if it is still empty.
    class Lock {
    public:
        Lock() = default;
        Lock(const Lock&) = delete;
        Lock& operator=(const Lock&) = delete;
        ~Lock();

        /// False when the file exists.
        bool create(const std::filesystem::path& path);
        void take(const std::filesystem::path& path);

    private:
        int m_descriptor = -1;
        std::filesystem::path m_created;
    };

    std::filesystem::path m_path;
    Lock m_nameLock;
    std::optional<DraftFile> m_draft;
    Lock m_draftLock; ///< It goes with the draft when that takes the name.
};

} // namespace clscope::record
