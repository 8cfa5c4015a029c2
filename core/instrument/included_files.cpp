#include "core/instrument/included_files.h"

namespace clscope::instrument {
namespace {

clang::Lexer rawLexerAt(const clang::Preprocessor& preprocessor, clang::FileID file, unsigned offset) {
    const clang::SourceManager& sources = preprocessor.getSourceManager();
    const llvm::StringRef text = sources.getBufferData(file);
    return {sources.getLocForStartOfFile(file), preprocessor.getLangOpts(), text.begin(),
            text.begin() + offset, text.end()};
}

bool isPragmaOnce(const std::vector<std::string_view>& line) {
    return line == std::vector<std::string_view>{"#", "pragma", "once"};
}

} // namespace

/// The last parameters of InclusionDirective() differ from one version of Clang to the next.
template <typename... Others>
class IncludedFiles::Watcher<void (clang::PPCallbacks::*)(
    clang::SourceLocation, const clang::Token&, llvm::StringRef, bool, clang::CharSourceRange, Others...)>
    : public clang::PPCallbacks {
public:
    explicit Watcher(clang::Preprocessor& preprocessor) : result(preprocessor) {}

    IncludedFiles result;

    void InclusionDirective(clang::SourceLocation hash, const clang::Token&, llvm::StringRef name, bool,
                            clang::CharSourceRange, Others...) override {
        const auto [file, offset] = result.m_sources.getDecomposedLoc(hash);
        m_includer = file;
        result.add(file, offset, name.str());
    }

    void PragmaDirective(clang::SourceLocation hash, clang::PragmaIntroducerKind kind) override {
        const auto [file, offset] = result.m_sources.getDecomposedLoc(hash);
        if (kind == clang::PIK_HashPragma && isPragmaOnce(result.lineAt(file, offset)))
            result.add(file, offset, "");
    }

    void FileChanged(clang::SourceLocation place, FileChangeReason reason,
                     clang::SrcMgr::CharacteristicKind kind, clang::FileID) override {
        const clang::FileID file = result.m_sources.getFileID(place);
        // A line marker is reported in the same way as a new file.
        if (reason != EnterFile || m_includer.isInvalid() || result.m_sources.getFileOffset(place) != 0)
            return;
        std::vector<Directive>& directives = result.m_directives[std::exchange(m_includer, {})];
        if (kind == clang::SrcMgr::C_User)
            result.enter(directives.back(), file);
        else
            directives.pop_back();
    }

    void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation) override {
        const auto [file, begin] = result.m_sources.getDecomposedLoc(range.getBegin());
        if (!result.m_sources.isInSystemHeader(range.getBegin()))
            result.addSkipped(file, begin, result.m_sources.getFileOffset(range.getEnd()));
    }

private:
    clang::FileID m_includer; ///< Of the latest #include, until its file is entered.
};

const IncludedFiles& IncludedFiles::attachTo(clang::Preprocessor& preprocessor) {
    auto watcher = std::make_unique<Watcher<decltype(&clang::PPCallbacks::InclusionDirective)>>(preprocessor);
    const IncludedFiles& result = watcher->result;
    preprocessor.addPPCallbacks(std::move(watcher));
    return result;
}

std::vector<std::string_view> IncludedFiles::lineAt(clang::FileID file, unsigned offset) const {
    clang::Lexer lexer = rawLexerAt(m_preprocessor, file, offset);
    std::vector<std::string_view> tokens;
    clang::Token token;
    for (lexer.LexFromRawLexer(token);
         token.isNot(clang::tok::eof) && (tokens.empty() || !token.isAtStartOfLine());
         lexer.LexFromRawLexer(token))
        tokens.emplace_back(m_sources.getCharacterData(token.getLocation()), token.getLength());
    return tokens;
}

IncludedFiles::Directive& IncludedFiles::add(clang::FileID file, unsigned offset, const std::string& name) {
    if (const clang::FileEntry* entry = m_sources.getFileEntryForID(file); entry && name.empty())
        m_closed.insert(entry->getUniqueID());
    const auto end =
        static_cast<unsigned>(lineAt(file, offset).back().end() - m_sources.getBufferData(file).data());
    return m_directives[file].emplace_back(Directive{offset, end, name});
}

void IncludedFiles::enter(Directive& directive, clang::FileID included) {
    directive.included = included;
    if (std::ranges::count(m_files, directive.name, &twin::Header::name) == 0)
        m_files.push_back({directive.name, m_sources.getBufferData(included).str()});
}

void IncludedFiles::addSkipped(clang::FileID file, unsigned begin, unsigned end) {
    clang::Lexer lexer = rawLexerAt(m_preprocessor, file, begin);
    clang::Token token;
    for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
        const unsigned offset = m_sources.getFileOffset(token.getLocation());
        if (offset >= end)
            return;
        if (token.isNot(clang::tok::hash) || !token.isAtStartOfLine())
            continue;
        const std::vector<std::string_view> line = lineAt(file, offset);
        if (isPragmaOnce(line))
            add(file, offset, "");
        if (line.size() < 3 || line[1] != "include")
            continue;
        if (const std::string operand(line[2].begin(), line.back().end());
            operand.size() > 2 && (operand.starts_with('"') || operand.starts_with('<')))
            addSkippedInclude(file, offset, operand.substr(1, operand.size() - 2));
    }
}

void IncludedFiles::addSkippedInclude(clang::FileID file, unsigned offset, const std::string& name) {
    std::vector<std::string> folders{
        llvm::sys::path::parent_path(m_sources.getFilename(m_sources.getLocForStartOfFile(file))).str()};
    for (const auto& folder : m_preprocessor.getHeaderSearchInfo().getHeaderSearchOpts().UserEntries)
        if (folder.Group != clang::frontend::System)
            folders.push_back(folder.Path);
    for (const std::string& folder : folders) {
        const auto found = m_sources.getFileManager().getOptionalFileRef(
            name.starts_with('/') ? name : fmt::format("{}/{}", folder, name));
        // Devices and pipes have no size. A file that can't be read must not become an error.
        if (!found || found->getSize() == 0 || m_skippedFilesLeft == 0 ||
            !m_sources.getFileManager().getBufferForFile(found->getName()))
            continue;
        Directive& directive = add(file, offset, name);
        if (!m_closed.insert(found->getUniqueID()).second)
            return;
        --m_skippedFilesLeft;
        const clang::FileID included = m_sources.createFileID(*found, {}, clang::SrcMgr::C_User);
        enter(directive, included);
        addSkipped(included, 0, m_sources.getBufferData(included).size());
        if (std::ranges::count(m_directives[included], "", &Directive::name) == 0)
            m_closed.erase(found->getUniqueID());
        return;
    }
}

std::string IncludedFiles::inPlace(clang::FileID file) const {
    const std::string_view own = m_sources.getBufferData(file);
    std::string text;
    std::size_t copied = 0;
    if (const auto directives = m_directives.find(file); directives != m_directives.end()) {
        for (const Directive& directive : directives->second) {
            text += own.substr(copied, directive.begin - copied);
            if (directive.included.isValid())
                text += inPlace(directive.included);
            if (!text.empty() && !text.ends_with('\n'))
                text += '\n';
            copied = directive.end + (own.substr(directive.end).starts_with('\n') ? 1 : 0);
        }
    }
    return text += own.substr(copied);
}

} // namespace clscope::instrument
