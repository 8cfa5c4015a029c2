#include "core/capture/user_cache.h"

#define XXH_INLINE_ALL
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <fstream>
#include <vector>

namespace clscope::capture {

namespace fs = std::filesystem;

namespace {

/// It depends on the file's name too, so that one entry can't stand in for another.
std::string checksumOf(const std::string& file, std::string_view bytes) {
    const XXH64_hash_t sum =
        XXH3_64bits_withSeed(bytes.data(), bytes.size(), XXH3_64bits(file.data(), file.size()));
    return {reinterpret_cast<const char*>(&sum), sizeof sum};
}

} // namespace

UserCache::UserCache(std::string_view name) {
    const char *cache = std::getenv("XDG_CACHE_HOME"), *home = std::getenv("HOME");
    m_folder = (cache && *cache ? fs::path(cache) : fs::path(home ? home : "/nonexistent") / ".cache") /
               "clscope" / name;
}

std::string UserCache::fileFor(std::string_view key) {
    const XXH128_hash_t hash = XXH3_128bits(key.data(), key.size());
    return std::to_string(hash.high64) + '-' + std::to_string(hash.low64);
}

bool UserCache::has(const std::string& file) const {
    std::error_code ignored;
    return fs::exists(m_folder / file, ignored);
}

std::string UserCache::readBytes(const std::string& file) const {
    std::error_code ignored;
    fs::last_write_time(m_folder / file, fs::file_time_type::clock::now(), ignored); // What is used is kept.
    std::ifstream stream(m_folder / file, std::ios::binary);
    std::string checksum(sizeof(XXH64_hash_t), '\0');
    stream.read(checksum.data(), std::ssize(checksum));
    const std::string bytes(std::istreambuf_iterator<char>(stream), {});
    return checksum == checksumOf(file, bytes) ? bytes : "";
}

void UserCache::writeBytes(const std::string& file, std::string_view bytes) const {
    const fs::path draft = m_folder / (file + "." + std::to_string(gettid()));
    std::error_code error;
    fs::create_directories(m_folder, error);
    fs::permissions(m_folder, fs::perms::owner_all, error);
    if (std::ofstream(draft, std::ios::binary) << checksumOf(file, bytes) << bytes << std::flush)
        fs::rename(draft, m_folder / file, error);
    fs::remove(draft, error);
}

bool UserCache::trim(std::size_t most) const {
    std::error_code error;
    std::vector<std::pair<fs::file_time_type, fs::path>> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(m_folder, error))
        files.emplace_back(fs::file_time_type(), entry.path());
    if (files.size() <= most)
        return false;
    for (auto& [used, path] : files)
        used = fs::last_write_time(path, error);
    std::ranges::sort(files, std::greater());
    for (std::size_t i = most / 2; i < files.size(); ++i)
        fs::remove(files[i].second, error);
    return true;
}

} // namespace clscope::capture
