#pragma once

#include "core/base/files.h"

#include <fstream>

namespace clscope::exports {

/// A file that is written piece by piece, and replaces its target only on commit(). Throws Error.
class TextFile {
public:
    TextFile(const std::filesystem::path& target, std::filesystem::perms allowed);

    /// The piece must not end inside a character.
    void write(std::string_view text);
    void close();
    void commit();

private:
    void check();

    std::filesystem::path m_target;
    DraftFile m_draft;
    std::ofstream m_stream;
};

} // namespace clscope::exports
