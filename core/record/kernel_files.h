#pragma once

#include "core/session/description.h"
#include "core/session/kernel_notes.h"

#include <filesystem>

namespace clscope::record {

/// Finds the files that programs' sources were read from, while those files are still as the program saw
/// them.
class KernelFiles {
public:
    /// It starts with the working folder.
    KernelFiles();

    /// Also looks beside the code of these frames.
    void lookNear(const std::vector<session::Frame>& frames);
    session::ProgramFiles filesOf(const std::string& source);

private:
    void add(const std::filesystem::path& folder);

    std::vector<std::filesystem::path> m_folders;
    std::optional<std::vector<std::filesystem::path>> m_candidates; ///< Until a folder is added.
};

} // namespace clscope::record
