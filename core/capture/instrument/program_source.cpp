#include "core/capture/instrument/program_source.h"

#include "core/base/wire.h"
#include "core/capture/instrument/device_macros.h"
#include "core/capture/instrument/user_cache.h"
#include "core/capture/process_state.h"
#include "core/capture/thread_log.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace clscope::capture {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostRememberedFiles = 4096;

/// The working folder, the executable's, and those of the files on the command line, such as a script.
std::vector<std::string> foldersOfProgram(const fs::path& working) {
    std::error_code ignored;
    std::vector<std::string> folders{working};
    const auto add = [&folders](const fs::path& file) {
        if (file.has_parent_path() && !file.string().starts_with("/usr/") &&
            std::ranges::find(folders, file.parent_path().string()) == folders.end())
            folders.push_back(file.parent_path());
    };
    add(fs::read_symlink("/proc/self/exe", ignored));
    std::ifstream commandLine("/proc/self/cmdline");
    for (std::string word; std::getline(commandLine, word, '\0') && folders.size() < 8;)
        if (fs::is_regular_file(working / word, ignored))
            add((working / word).lexically_normal());
    return folders;
}

/// Serves a program that builds a binary and loads it at once, even where no file can be written.
struct RememberedSources {
    std::mutex mutex;
    std::map<std::string, std::string> latest;
};

std::string nameOfBinary(std::string_view binary) {
    return std::to_string(std::hash<std::string_view>()(binary)) + "-" + std::to_string(binary.size());
}

/// Its name changes whenever twin::Expanded does.
constexpr std::string_view folderOfSources = "sources-2";

} // namespace

SourceUnit::SourceUnit(std::string text, std::string options, std::vector<twin::Header> headers) {
    std::error_code ignored;
    m_source = {std::move(text), std::move(options), fs::current_path(ignored), std::move(headers)};
}

bool SourceUnit::includesFiles() const {
    return twin::mayIncludeFiles(m_source.text, m_source.options);
}

twin::Expanded SourceUnit::expandedFor(const twin::Compiler& compiler, cl_context context,
                                       cl_device_id device) {
    if (m_remembered)
        return *m_remembered;
    const std::lock_guard lock(m_mutex);
    if (const auto found = m_expanded.find(device); found != m_expanded.end())
        return found->second;
    twin::Source source = m_source;
    source.searchFolders = foldersOfProgram(source.folder);
    twin::Expanded expanded = expandAsDevice(compiler, std::move(source), context, device);
    // Outside a callback, the device can still be asked.
    if (expanded.questions.empty() || ThreadLog::current().callbackDepth == 0)
        m_expanded[device] = expanded;
    return expanded;
}

void rememberSourceOfBinary(std::string_view binary, std::vector<twin::Expanded> units) {
    const std::string name = nameOfBinary(binary);
    std::string bytes;
    wire::put(bytes, units);

    const UserCache cache(folderOfSources);
    [[maybe_unused]] static const bool trimmed = (cache.keepNewest(mostRememberedFiles), true);
    cache.write(name, bytes);

    auto& remembered = processState<RememberedSources>();
    const std::lock_guard lock(remembered.mutex);
    if (remembered.latest.size() >= 64)
        remembered.latest.clear();
    remembered.latest[name] = std::move(bytes);
}

SourceUnits recallSourceOfBinary(std::string_view binary) {
    const std::string name = nameOfBinary(binary);
    std::string bytes = UserCache(folderOfSources).read(name);
    auto& remembered = processState<RememberedSources>();
    if (const std::lock_guard lock(remembered.mutex); remembered.latest.contains(name))
        bytes = remembered.latest[name];
    try {
        std::string_view rest = bytes;
        SourceUnits units;
        for (twin::Expanded& unit : wire::take<std::vector<twin::Expanded>>(rest))
            units.push_back(std::make_shared<SourceUnit>(std::move(unit)));
        return units;
    } catch (const std::runtime_error&) {
        return {};
    }
}

} // namespace clscope::capture
