#pragma once

#include "core/base/files.h"

#include <optional>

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
    /// A hidden file beside a session, locked for as long as this lives.
    class Lock {
    public:
        explicit Lock(const std::filesystem::path& session);
        Lock(const Lock&) = delete;
        Lock& operator=(const Lock&) = delete;
        ~Lock();

        bool isAnothers() const { return m_isAnothers; }

    private:
        std::filesystem::path m_path;
        int m_descriptor;
        bool m_isAnothers;
    };

    std::filesystem::path m_path;
    std::optional<Lock> m_lock;
    std::optional<DraftFile> m_draft;
};

} // namespace clscope::record
