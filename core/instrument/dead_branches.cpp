#include "core/instrument/dead_branches.h"

namespace clscope::instrument {
namespace {

class DeadBranches : public clang::PPCallbacks {
public:
    DeadBranches(clang::Preprocessor& preprocessor, const DeviceNames& names,
                 std::vector<std::uint32_t>& lines)
        : m_preprocessor(preprocessor), m_sources(preprocessor.getSourceManager()), m_names(names),
          m_lines(lines) {}

    void If(clang::SourceLocation place, clang::SourceRange, ConditionValueKind) override { open(place); }
    void Ifdef(clang::SourceLocation place, const clang::Token&, const clang::MacroDefinition&) override {
        open(place);
    }
    void Ifndef(clang::SourceLocation place, const clang::Token&, const clang::MacroDefinition&) override {
        open(place);
    }
    void Elif(clang::SourceLocation place, clang::SourceRange, ConditionValueKind value,
              clang::SourceLocation) override {
        if (!m_open.empty())
            m_latestIsGuess = m_open.back().isGuess |= value != CVK_NotEvaluated && isGuess(place);
    }
    void Else(clang::SourceLocation, clang::SourceLocation) override {
        m_latestIsGuess = !m_open.empty() && m_open.back().isGuess;
    }
    void Endif(clang::SourceLocation place, clang::SourceLocation) override {
        if (m_open.empty())
            return;
        m_latestIsGuess = m_open.back().isGuess;
        if (m_latestIsGuess)
            doubtDefinitions(m_open.back().start, place);
        m_open.pop_back();
    }

    /// It comes after the callback of the directive that ends the range.
    void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation lastDirective) override {
        if (m_latestIsGuess || !m_sources.isWrittenInMainFile(range.getBegin()))
            return;
        const unsigned end = m_sources.getSpellingLineNumber(lastDirective);
        for (unsigned line = m_sources.getSpellingLineNumber(range.getBegin()) + 1; line < end; ++line)
            m_lines.push_back(line);
    }

private:
    /// An #if with its other branches.
    struct Conditional {
        clang::SourceLocation start;
        bool isGuess = false;
    };

    clang::Lexer lexerAt(clang::SourceLocation place) const {
        const auto [file, offset] = m_sources.getDecomposedLoc(place);
        const llvm::StringRef text = m_sources.getBufferData(file);
        return {m_sources.getLocForStartOfFile(file), m_preprocessor.getLangOpts(), text.begin(),
                text.begin() + offset, text.end()};
    }

    void open(clang::SourceLocation place) {
        m_latestIsGuess = isGuess(place);
        m_open.push_back({place, m_latestIsGuess});
    }

    /// Whether the condition of the directive there has a doubtful name in it, or in the macros that it uses.
    bool isGuess(clang::SourceLocation directive) const {
        if (m_sources.isInSystemHeader(directive) || m_sources.isWrittenInBuiltinFile(directive))
            return false;
        std::vector<std::string_view> names;
        clang::Lexer lexer = lexerAt(directive);
        clang::Token token;
        lexer.LexFromRawLexer(token);
        for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof) && !token.isAtStartOfLine();
             lexer.LexFromRawLexer(token))
            if (token.is(clang::tok::raw_identifier))
                names.emplace_back(token.getRawIdentifier());
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (m_doubtsAll || m_doubted.contains(names[i]) || m_names.isUnanswered(names[i]))
                return true;
            if (const auto* macro = m_preprocessor.getMacroInfo(m_preprocessor.getIdentifierInfo(names[i])))
                for (const clang::Token& part : macro->tokens())
                    if (const clang::IdentifierInfo* name = part.getIdentifierInfo();
                        name && std::ranges::count(names, std::string_view(name->getName())) == 0)
                        names.emplace_back(name->getName());
        }
        return false;
    }

    /// What any branch of a guessed conditional defines is a guess too.
    void doubtDefinitions(clang::SourceLocation start, clang::SourceLocation end) {
        clang::Lexer lexer = lexerAt(start);
        std::string_view directive;
        bool afterHash = false;
        for (clang::Token token;
             lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof) && token.getLocation() < end;) {
            const std::string_view word =
                token.is(clang::tok::raw_identifier) ? token.getRawIdentifier() : "";
            if (directive == "define" || directive == "undef")
                m_doubted.insert(word);
            directive = afterHash ? word : "";
            m_doubtsAll |= directive == "include";
            afterHash = token.is(clang::tok::hash) && token.isAtStartOfLine();
        }
    }

    clang::Preprocessor& m_preprocessor;
    const clang::SourceManager& m_sources;
    const DeviceNames& m_names;
    std::vector<std::uint32_t>& m_lines;
    std::vector<Conditional> m_open;
    std::set<std::string_view> m_doubted;
    bool m_doubtsAll = false;
    bool m_latestIsGuess = false; ///< Of the conditional whose directive came last.
};

} // namespace

void noteDeadLines(clang::Preprocessor& preprocessor, const DeviceNames& names,
                   std::vector<std::uint32_t>& lines) {
    preprocessor.addPPCallbacks(std::make_unique<DeadBranches>(preprocessor, names, lines));
}

} // namespace clscope::instrument
