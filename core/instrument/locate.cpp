#include "core/instrument/locate.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <fstream>
#include <set>

namespace clscope::instrument {
namespace {

namespace fs = std::filesystem;

/// The kernel files nearest to the folders. The search is bounded, since a folder may be a whole home.
std::vector<fs::path> kernelFilesNear(const std::vector<fs::path>& folders, std::uintmax_t largest) {
    constexpr int deepest = 3;
    int entriesLeft = 4000;
    const std::set<fs::path> extensions{".cl", ".ocl", ".opencl", ".clc"};
    std::deque<std::pair<fs::path, int>> open;
    for (const fs::path& folder : folders)
        open.emplace_back(folder, 0);

    std::vector<fs::path> files;
    for (; !open.empty() && entriesLeft > 0; open.pop_front()) {
        const auto [folder, depth] = open.front();
        std::error_code error, ignored;
        for (fs::directory_iterator entry(folder, error);
             !error && entry != fs::directory_iterator() && entriesLeft-- > 0; entry.increment(error)) {
            if (extensions.contains(entry->path().extension()) && entry->file_size(ignored) <= largest)
                files.push_back(entry->path().lexically_normal());
            else if (depth < deepest && !entry->is_symlink(ignored) && entry->is_directory(ignored) &&
                     !entry->path().filename().string().starts_with('.'))
                open.emplace_back(entry->path(), depth + 1);
        }
    }
    return files;
}

/// Programs that read a file as text may drop its carriage returns and its last line's end.
std::string comparable(std::string text) {
    std::erase(text, '\r');
    text.erase(text.find_last_not_of(" \t\n") + 1);
    return text;
}

} // namespace

void locateFiles(const twin::Source& source, const std::vector<std::string>& includeFolders,
                 std::vector<twin::Line>& lines) {
    if (source.searchFolders.empty())
        return;
    std::vector<fs::path> folders(source.searchFolders.begin(), source.searchFolders.end());
    for (const std::string& folder : includeFolders)
        folders.push_back(fs::path(source.folder) / folder);

    const std::string program = comparable(source.text);
    for (const fs::path& path : kernelFilesNear(folders, 2 * source.text.size())) {
        std::ifstream file(path);
        const std::string text = comparable({std::istreambuf_iterator<char>(file), {}});
        const std::size_t start =
            text.find('{') == std::string::npos ? std::string::npos : program.find(text);
        if (start == std::string::npos)
            continue;
        const auto before = std::count(program.begin(), program.begin() + start, '\n');
        const auto last = before + std::ranges::count(text, '\n') + 1;
        for (twin::Line& line : lines) {
            if (line.file.empty() && line.inProgram > before && line.inProgram <= last) {
                line.file = path;
                line.number = line.inProgram - before;
            }
        }
    }
}

} // namespace clscope::instrument
