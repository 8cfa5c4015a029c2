#pragma once

#include "core/lab/results.h"

#include <filesystem>
#include <variant>

namespace clscope::model {
class Loader;
}

namespace clscope::lab {

class Worker;

/// Follows a worker's session, to tell what each step was found to have done.
class SessionWatch {
public:
    explicit SessionWatch(std::filesystem::path session);
    ~SessionWatch();

    /// The findings since the last call, once the session has that many clFlush calls.
    std::vector<Remark> findingsUpTo(std::uint64_t flushes, Worker& worker);
    /// Why the kernel checks did not run in the launch that findingsUpTo() has just seen. Empty if they did.
    std::string whyUnchecked();
    /// The profile of the launch that findingsUpTo() has just seen, or else the reason why it has none.
    std::variant<twin::Profile, std::string> latestProfile() const;
    /// What only the end of the worker shows, such as a reference that was never released.
    std::vector<Remark> closingFindings();

private:
    bool catchUp();
    std::vector<Remark> remarks(std::size_t firstCall) const;

    std::filesystem::path m_session;
    std::unique_ptr<model::Loader> m_loader;
    std::size_t m_seenCalls = 0;
    std::vector<std::uint64_t> m_seenGapCounts;
};

} // namespace clscope::lab
