#include "core/share/host_source.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/words.h"
#include "core/model/sites.h"
#include "core/session/attachments.h"

#include "core/model/source_changes.h"
#include <set>
#include <sstream>

namespace clscope::share {
namespace {

namespace fs = std::filesystem;

struct WantedLines {
    const model::Frame* frame = nullptr; ///< Any in the file.
    std::set<int> numbers;
};

/// The system's and the bindings' files are not the user's to hand on, and the colleague has them anyway.
std::map<std::string, WantedLines> wantedLinesOf(const model::Model& model) {
    constexpr int lastLine = session::StoredSource::lastLine - linesAround;
    std::vector<bool> isUsed(model.stacks.size());
    for (const model::CallId call : model.calls.ids())
        if (const model::StackId stack = model[call].stack)
            isUsed[stack.index()] = true;
    std::map<std::string, WantedLines> files;
    for (const model::StackId stack : model.stacks.ids()) {
        if (!isUsed[stack.index()])
            continue;
        for (const model::Frame& frame : model[stack].frames) {
            if (frame.line <= 0 || frame.line > lastLine || frame.file.empty() || model::isPlumbing(frame))
                continue;
            WantedLines& wanted = files[frame.file];
            wanted.frame = &frame;
            for (int line = std::max(1, frame.line - linesAround); line <= frame.line + linesAround; ++line)
                wanted.numbers.insert(line);
        }
    }
    return files;
}

model::SourceLines linesOfText(const std::string& contents, const std::set<int>& numbers) {
    constexpr std::size_t longestLine = 1000;
    std::istringstream text(contents);
    model::SourceLines lines;
    std::string line;
    for (int number = 1; std::getline(text, line); ++number)
        if (numbers.contains(number))
            lines[number] = cutAfter(line.substr(0, line.find('\r')), longestLine);
    return lines;
}

} // namespace

HostSource gatherHostSource(const model::Model& model, const Locate& locate) {
    constexpr std::uint64_t largestFile = 16 << 20;
    HostSource source{model.attachments.source};
    for (const auto& [name, wanted] : wantedLinesOf(model)) {
        if (source.files.contains(name))
            continue;
        const fs::path file = locate ? locate(*wanted.frame) : fs::path(model.recording.folder) / name;
        try {
            if (std::error_code missing; !fs::is_regular_file(file, missing))
                source.omissions.push_back(name + " was not found");
            else if (const std::string text = readFile(file, largestFile);
                     hasChangedSinceRun(model, *wanted.frame, file, text))
                source.omissions.push_back(name + " has changed since the run");
            else if (model::SourceLines lines = linesOfText(text, wanted.numbers); !lines.empty())
                source.files[name] = std::move(lines);
        } catch (const Error& error) {
            source.omissions.emplace_back(error.what());
        }
    }
    return source;
}

void narrowHostSource(const model::Model& model, std::map<std::string, model::SourceLines>& files) {
    std::map<std::string, WantedLines> wanted = wantedLinesOf(model);
    for (auto& [name, lines] : files)
        std::erase_if(lines, [&numbers = wanted[name].numbers](const auto& line) {
            return !numbers.contains(line.first);
        });
    std::erase_if(files, [](const auto& file) { return file.second.empty(); });
}

} // namespace clscope::share
