#include "core/record/session_claim.h"

#include "core/base/error.h"
#include "core/record/launcher.h"
#include "core/session/chunk.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

namespace clscope::record {
namespace fs = std::filesystem;

namespace {

std::string expanded(std::string name) {
    const std::array<std::pair<std::string_view, std::string>, 3> fields{
        {{"%r", std::to_string(mpiRank().value_or(0))},
         {"%p", std::to_string(getpid())},
         {"%h", hostName()}}};
    for (const auto& [field, value] : fields)
        for (std::size_t place = 0; (place = name.find(field, place)) != std::string::npos;
             place += value.size())
            name.replace(place, field.size(), value);
    return name;
}

} // namespace

void requireSessionOrNothing(const fs::path& path) {
    requireKindOrNothing(path, "a session", session::magic);
}

SessionClaim::SessionClaim(const fs::path& output, const fs::path& program) : m_path(expanded(output)) {
    if (output.empty()) {
        const std::string stem = program.filename().string();
        m_path = stem + ".clscope";
        for (int number = 2; m_lock.emplace(m_path).isAnothers() || fs::exists(m_path); ++number)
            m_path = fmt::format("{}-{}.clscope", stem, number);
    } else if (m_lock.emplace(m_path).isAnothers()) {
        throw Error(
            fmt::format("another clscope is recording into {}; give each recording a name of its own. "
                        "Under mpirun, %r in the name stands for the rank",
                        m_path.string()));
    }
    requireSessionOrNothing(m_path);
    m_draft.emplace(m_path);
    // A session holds sources and data.
    fs::permissions(m_draft->path(), fs::perms::owner_read | fs::perms::owner_write);
}

// The session itself cannot carry the lock: whoever follows a recording expects it to appear with its header.
// Where the lock cannot be made, neither can the draft, which reports that.
SessionClaim::Lock::Lock(const fs::path& session)
    : m_path(session.parent_path() / ('.' + session.filename().string() + ".lock")),
      m_descriptor(open(m_path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR)),
      m_isAnothers(flock(m_descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {}

SessionClaim::Lock::~Lock() {
    if (!m_isAnothers)
        unlink(m_path.c_str());
    close(m_descriptor);
}

} // namespace clscope::record
