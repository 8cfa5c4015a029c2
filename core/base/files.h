#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace clscope {

/// The whole of a regular file. Throws Error, without reading, when it is larger than `limit` bytes.
std::string readFile(const std::filesystem::path& path, std::uint64_t limit);

/// Replaces the file, or throws Error and leaves the old one as it was.
void writeFile(const std::filesystem::path& path, std::string_view content,
               std::filesystem::perms allowed = std::filesystem::perms::all);

/// What to allow a file that is made from this one, so that no more people can read it.
std::filesystem::perms permissionsOf(const std::filesystem::path& source);

/// Guards a name that the user typed for an output. Throws Error when a file is there that is not empty and
/// does not begin with `signature`. `kind` is such as "a session".
void requireKindOrNothing(const std::filesystem::path& path, std::string_view kind,
                          std::string_view signature);
/// The same for a kind with no signature, which `isOfKind` tells from the file's first 64 KiB.
void requireKindOrNothing(const std::filesystem::path& path, std::string_view kind,
                          const std::function<bool(std::string_view)>& isOfKind);

/// A file that takes its target's place only once it is complete, so a failed save loses nothing.
/// Write to path(), then commit(); without a commit the draft is removed.
class DraftFile {
public:
    /// Others get no permission that `allowed`, the umask or the file that it replaces withholds.
    explicit DraftFile(std::filesystem::path target,
                       std::filesystem::perms allowed = std::filesystem::perms::all);
    DraftFile(const DraftFile&) = delete;
    DraftFile& operator=(const DraftFile&) = delete;
    ~DraftFile();

    const std::filesystem::path& path() const { return m_draft; }
    void commit();

private:
    std::filesystem::path m_target;
    std::filesystem::path m_draft;
};

} // namespace clscope
