#include "core/record/kernel_files.h"

#include "core/session/text_hash.h"
#include "core/twin/source_files.h"

namespace clscope::record {
namespace {

bool isOfSystemOrPackage(const std::string& file) {
    return file.starts_with("/usr/") || file.starts_with("/lib") ||
           file.find("/lib/python3") != std::string::npos;
}

bool isTopOfProject(const std::filesystem::path& folder) {
    constexpr std::array marks{".git",        "CMakeLists.txt", "Makefile",
                               "meson.build", "pyproject.toml", "Cargo.toml"};
    return std::ranges::any_of(marks, [&](const char* mark) {
        std::error_code ignored;
        return exists(folder / mark, ignored);
    });
}

} // namespace

KernelFiles::KernelFiles() {
    std::error_code ignored;
    add(std::filesystem::current_path(ignored));
}

void KernelFiles::add(const std::filesystem::path& folder) {
    constexpr std::size_t mostFolders = 16;
    if (m_folders.size() >= mostFolders || std::ranges::count(m_folders, folder) > 0)
        return;
    m_folders.push_back(folder);
    m_candidates.reset();
    // Kernels often have a folder beside that of the host's source, or of the build.
    if (isTopOfProject(folder.parent_path()) && std::ranges::count(m_folders, folder.parent_path()) == 0)
        m_folders.push_back(folder.parent_path());
}

void KernelFiles::lookNear(const std::vector<session::Frame>& frames) {
    for (const session::Frame& frame : frames) {
        std::error_code ignored;
        if (frame.fileHash != 0 && !isOfSystemOrPackage(frame.file))
            add(std::filesystem::absolute(frame.file, ignored).lexically_normal().parent_path());
        if (frame.module.starts_with('/') && !isOfSystemOrPackage(frame.module))
            add(std::filesystem::path(frame.module).lexically_normal().parent_path());
    }
}

session::ProgramFiles KernelFiles::filesOf(const std::string& source) {
    if (!m_candidates)
        m_candidates = twin::kernelFilesNear(m_folders);
    return {session::hashOfText(source), twin::filesIn(source, *m_candidates)};
}

} // namespace clscope::record
