#include "core/twin/source_files.h"

#include <algorithm>
#include <deque>
#include <fstream>
#include <set>

namespace clscope::twin {
namespace {

namespace fs = std::filesystem;

/// Programs that read a file as text may drop its carriage returns and its last line's end.
std::string comparable(std::string text) {
    std::erase(text, '\r');
    text.erase(text.find_last_not_of(" \t\n") + 1);
    return text;
}

std::string_view afterLines(std::string_view text, std::uint32_t count) {
    for (; count > 0 && !text.empty(); --count)
        text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    return text;
}

} // namespace

std::vector<fs::path> kernelFilesNear(const std::vector<fs::path>& folders) {
    constexpr int deepest = 3;
    int entriesLeft = 4000;
    const std::set<fs::path> extensions{".cl", ".clh", ".ocl", ".opencl", ".clc"};
    std::deque<std::pair<fs::path, int>> open;
    for (const fs::path& folder : folders)
        open.emplace_back(folder, 0);

    std::vector<fs::path> files;
    for (std::set<fs::path> seen; !open.empty() && entriesLeft > 0; open.pop_front()) {
        const auto [folder, depth] = open.front();
        if (!seen.insert((folder / "").lexically_normal()).second)
            continue;
        std::error_code error, ignored;
        for (fs::directory_iterator entry(folder, error);
             !error && entry != fs::directory_iterator() && entriesLeft-- > 0; entry.increment(error)) {
            if (extensions.contains(entry->path().extension()) && entry->is_regular_file(ignored))
                files.push_back(entry->path().lexically_normal());
            else if (depth < deepest && !entry->is_symlink(ignored) && entry->is_directory(ignored) &&
                     !entry->path().filename().string().starts_with('.'))
                open.emplace_back(entry->path(), depth + 1);
        }
    }
    return files;
}

std::vector<SourceFile> filesIn(const std::string& source, const std::vector<fs::path>& candidates) {
    struct Match {
        const fs::path* path;
        std::size_t start, size;
    };
    const std::string program = comparable(source);
    std::vector<Match> matches;
    for (const fs::path& path : candidates) {
        if (std::error_code ignored; fs::file_size(path, ignored) > 2 * source.size())
            continue;
        std::ifstream file(path);
        const std::string text = comparable({std::istreambuf_iterator<char>(file), {}});
        // A few directives with no code could be in any program by chance.
        const bool isTelling = text.find('{') != std::string::npos || (!text.empty() && text == program);
        if (const std::size_t start = isTelling ? program.find(text) : std::string::npos;
            start != std::string::npos)
            matches.push_back({&path, start, text.size()});
    }
    std::ranges::stable_sort(matches, std::greater(), &Match::size);

    std::vector<Match> kept;
    std::vector<SourceFile> files;
    const auto breaksIn = [&](std::size_t start, std::size_t size) {
        return static_cast<std::uint32_t>(
            std::ranges::count(std::string_view(program).substr(start, size), '\n'));
    };
    for (const Match& match : matches) {
        if (std::ranges::any_of(kept, [&](const Match& other) {
                return match.start < other.start + other.size && other.start < match.start + match.size;
            }))
            continue;
        kept.push_back(match);
        files.push_back({*match.path, breaksIn(0, match.start), breaksIn(match.start, match.size) + 1});
    }
    std::ranges::stable_sort(files, {}, &SourceFile::linesBefore);
    return files;
}

const SourceFile* fileOfLine(const std::vector<SourceFile>& files, std::uint32_t inProgram) {
    const auto found =
        std::ranges::find_if(files, [&](const SourceFile& file) { return file.holds(inProgram); });
    return found == files.end() ? nullptr : &*found;
}

void placeInFile(Line& line, const std::vector<SourceFile>& files) {
    if (const SourceFile* file = line.file.empty() ? fileOfLine(files, line.inProgram) : nullptr) {
        line.file = file->path;
        line.number = line.inProgram - file->linesBefore;
    }
}

std::string_view textOf(const SourceFile& file, std::string_view source) {
    const std::string_view rest = afterLines(source, file.linesBefore);
    return rest.substr(0, rest.size() - afterLines(rest, file.lineCount).size());
}

bool isSameText(std::string one, std::string other) {
    return comparable(std::move(one)) == comparable(std::move(other));
}

} // namespace clscope::twin
