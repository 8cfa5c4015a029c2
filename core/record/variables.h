#pragma once

#include "core/session/description.h"

#include <filesystem>
#include <map>
#include <span>

/// Reads from the program's source which variable a line assigns to, so that objects can be called by it.
namespace clscope::record {

/// For a line (from 1) of C, C++, Java or Python: "grid" for `self.grid = make(...)` or `Buffer grid(...)`,
/// and Frame::returned when the value goes straight to the caller. Empty when the line says neither.
std::string variableOnLine(std::span<const std::string> lines, int line);

class Variables {
public:
    /// Wherever a frame's source can be read, sets Frame::variable and what tells later whether the file has
    /// changed, and keeps only the Frame::structs that its statement names.
    void addTo(std::vector<session::Frame>& frames);

private:
    struct File {
        std::vector<std::string> lines;
        std::uint64_t hash = 0;
        std::filesystem::file_time_type writtenAt;
    };

    const File& fileAt(const std::string& path);
    bool isNewerThanItsCode(const File& file, const session::Frame& frame) const;

    std::filesystem::file_time_type m_startOfRun = std::filesystem::file_time_type::clock::now();
    std::map<std::string, File> m_files;
    std::map<std::pair<std::string, int>, std::string> m_variables; ///< By file and line.
};

} // namespace clscope::record
