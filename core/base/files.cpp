#include "core/base/files.h"

#include "core/base/error.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <random>

namespace clscope {
namespace fs = std::filesystem;

namespace {
Error fileError(std::string_view action, const fs::path& path, std::string_view cause) {
    return Error{fmt::format("cannot {} {}: {}", action, path.string(), cause)};
}
} // namespace

std::string readFile(const fs::path& path, std::uint64_t limit) {
    std::error_code problem;
    const std::uint64_t size = fs::file_size(path, problem);
    if (problem)
        throw fileError("read", path, problem.message());
    if (size > limit)
        throw fileError("read", path, fmt::format("it has {} bytes, and the limit is {}", size, limit));
    std::string content(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(content.data(), static_cast<std::streamsize>(size)))
        throw fileError("read", path, std::strerror(errno));
    return content;
}

void writeFile(const fs::path& path, std::string_view content, fs::perms allowed) {
    DraftFile draft(path, allowed);
    if (!(std::ofstream(draft.path(), std::ios::binary) << content << std::flush))
        throw fileError("write", path, std::strerror(errno));
    draft.commit();
}

fs::perms permissionsOf(const fs::path& source) {
    std::error_code problem;
    const fs::perms permissions = fs::status(source, problem).permissions();
    return problem ? fs::perms::owner_all : permissions | fs::perms::owner_all;
}

void requireKindOrNothing(const fs::path& path, std::string_view kind, std::string_view signature) {
    requireKindOrNothing(path, kind, [=](std::string_view start) { return start.starts_with(signature); });
}

void requireKindOrNothing(const fs::path& path, std::string_view kind,
                          const std::function<bool(std::string_view)>& isOfKind) {
    std::error_code missing;
    if (!fs::is_regular_file(path, missing) || fs::is_empty(path, missing))
        return;
    std::string start(std::size_t{64} << 10, '\0');
    std::ifstream file(path, std::ios::binary);
    start.resize(file.read(start.data(), static_cast<std::streamsize>(start.size())).gcount());
    if (start.empty() || !isOfKind(start))
        throw Error(fmt::format(
            "{} exists and is not {}, so it is left alone; choose another name, or remove it first",
            path.string(), kind));
}

DraftFile::DraftFile(fs::path target, fs::perms allowed) : m_target(std::move(target)) {
    if (fs::exists(m_target)) {
        if (!fs::is_regular_file(m_target))
            throw fileError("write", m_target, "it is not a regular file");
        m_target = fs::canonical(m_target); // A link keeps pointing at the new file.
        allowed &= permissionsOf(m_target);
    }
    m_draft = m_target.parent_path() / fmt::format(".clscope-{:08x}.draft", std::random_device()());
    // A stream can't be given a mode, and whoever opened the draft before a chmod could read all that
    // follows.
    const int descriptor = creat(m_draft.c_str(), 0666 & static_cast<mode_t>(allowed));
    if (descriptor < 0)
        throw fileError("write", m_target, std::strerror(errno));
    close(descriptor);
}

DraftFile::~DraftFile() {
    std::error_code ignored;
    fs::remove(m_draft, ignored);
}

void DraftFile::commit() {
    std::error_code problem;
    fs::rename(m_draft, m_target, problem);
    if (problem)
        throw fileError("write", m_target, problem.message());
}

} // namespace clscope
