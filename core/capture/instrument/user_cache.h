#pragma once

#include <filesystem>
#include <string>

namespace clscope::capture {

/// One of clscope's folders in the user's cache. Where nothing can be written, nothing is remembered.
class UserCache {
public:
    /// The name changes whenever the format of the files does.
    explicit UserCache(std::string_view name);

    /// Empty if there is no such file.
    std::string read(const std::string& file) const;
    /// Another process sees all of it or none.
    void write(const std::string& file, std::string_view bytes) const;
    void keepNewest(std::size_t count) const;

private:
    std::filesystem::path m_folder;
};

} // namespace clscope::capture
