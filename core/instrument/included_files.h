#pragma once

#include "core/instrument/clang.h"
#include "core/twin/source.h"

namespace clscope::instrument {

/// The files that the preprocessor includes, apart from Clang's own headers. Those that a skipped branch
/// names count too if they exist, since another device or option may take that branch.
class IncludedFiles {
public:
    /// Before the preprocessor starts, which owns the result.
    static const IncludedFiles& attachTo(clang::Preprocessor& preprocessor);

    const std::vector<twin::Header>& files() const { return m_files; }
    /// The main file's text, with each included file's in the place of its directive.
    std::string inPlace() const { return inPlace(m_sources.getMainFileID()); }

private:
    template <typename InclusionCallback>
    class Watcher;

    /// An #include or a #pragma once.
    struct Directive {
        unsigned begin = 0;
        unsigned end = 0;
        std::string name;
        clang::FileID included; ///< Invalid if it includes nothing, as it does a second time.
    };

    explicit IncludedFiles(clang::Preprocessor& preprocessor)
        : m_preprocessor(preprocessor), m_sources(preprocessor.getSourceManager()) {}

    /// The tokens of the line that begins at this offset, as views of the file's text.
    std::vector<std::string_view> lineAt(clang::FileID file, unsigned offset) const;
    Directive& add(clang::FileID file, unsigned offset, const std::string& name);
    void enter(Directive& directive, clang::FileID included);
    void addSkipped(clang::FileID file, unsigned begin, unsigned end);
    void addSkippedInclude(clang::FileID file, unsigned offset, const std::string& name);
    std::string inPlace(clang::FileID file) const;

    clang::Preprocessor& m_preprocessor;
    clang::SourceManager& m_sources;
    std::vector<twin::Header> m_files;
    std::map<clang::FileID, std::vector<Directive>> m_directives;
    std::set<llvm::sys::fs::UniqueID>
        m_closed;                  ///< Files that are being read, or have had their #pragma once.
    int m_skippedFilesLeft = 1000; ///< Guards are not followed there, so files can multiply.
};

} // namespace clscope::instrument
