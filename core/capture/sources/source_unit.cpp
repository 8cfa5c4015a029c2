#include "core/capture/sources/source_unit.h"

#include "core/capture/connection.h"
#include "core/capture/sources/device_macros.h"
#include "core/capture/thread_log.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace clscope::capture {
namespace {

namespace fs = std::filesystem;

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

} // namespace

SourceUnit::SourceUnit(std::string text, std::string options, std::vector<twin::Header> headers) {
    std::error_code ignored;
    m_source = {std::move(text), std::move(options), fs::current_path(ignored), std::move(headers)};
}

bool SourceUnit::includesFiles() const {
    return twin::mayIncludeFiles(m_source.text, m_source.options);
}

twin::Expanded SourceUnit::expandedFor(cl_context context, cl_device_id device) {
    if (m_remembered)
        return *m_remembered;
    const std::lock_guard lock(m_mutex);
    if (const auto found = m_expanded.find(device); found != m_expanded.end())
        return found->second;
    twin::Source source = m_source;
    source.searchFolders = foldersOfProgram(source.folder);
    twin::Expanded expanded = expandAsDevice(twinCompiler(), std::move(source), context, device);
    // Outside a callback, the device can still be asked.
    if (expanded.questions.empty() || ThreadLog::current().callbackDepth == 0)
        m_expanded[device] = expanded;
    return expanded;
}

twin::Review SourceUnit::reviewWithout(std::vector<std::string> lacking, cl_context context,
                                       cl_device_id device) const {
    twin::Source source = m_source;
    source.searchFolders = foldersOfProgram(source.folder);
    addDeviceMacros(twinCompiler(), source, context, device);
    return twinCompiler().review({std::move(source), std::move(lacking)});
}

std::vector<twin::Expanded> expandAll(const SourceUnits& units, cl_context context, cl_device_id device) {
    std::vector<twin::Expanded> expanded;
    expanded.reserve(units.size());
    for (const auto& unit : units)
        expanded.push_back(unit->expandedFor(context, device));
    return expanded;
}

const twin::Compiler& twinCompiler() {
    static const auto* compiler = new twin::Compiler(settings.compiler.data());
    return *compiler;
}

} // namespace clscope::capture
