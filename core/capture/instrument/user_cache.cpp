#include "core/capture/instrument/user_cache.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <vector>

namespace clscope::capture {

namespace fs = std::filesystem;

UserCache::UserCache(std::string_view name) {
    const char *cache = std::getenv("XDG_CACHE_HOME"), *home = std::getenv("HOME");
    m_folder = (cache && *cache ? fs::path(cache) : fs::path(home ? home : "/nonexistent") / ".cache") /
               "clscope" / name;
}

std::string UserCache::read(const std::string& file) const {
    std::error_code ignored;
    fs::last_write_time(m_folder / file, fs::file_time_type::clock::now(), ignored); // What is used is kept.
    std::ifstream stream(m_folder / file, std::ios::binary);
    return {std::istreambuf_iterator<char>(stream), {}};
}

void UserCache::write(const std::string& file, std::string_view bytes) const {
    const fs::path draft = m_folder / (file + "." + std::to_string(gettid()));
    std::error_code error;
    fs::create_directories(m_folder, error);
    fs::permissions(m_folder, fs::perms::owner_all, error);
    if (std::ofstream(draft, std::ios::binary) << bytes << std::flush)
        fs::rename(draft, m_folder / file, error);
    fs::remove(draft, error);
}

void UserCache::keepNewest(std::size_t count) const {
    std::error_code error;
    std::vector<std::pair<fs::file_time_type, fs::path>> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(m_folder, error))
        files.emplace_back(entry.last_write_time(error), entry.path());
    std::ranges::sort(files, std::greater());
    for (std::size_t i = count; i < files.size(); ++i)
        fs::remove(files[i].second, error);
}

} // namespace clscope::capture
