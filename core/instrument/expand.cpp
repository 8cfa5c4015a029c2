#include "core/instrument/dead_branches.h"
#include "core/instrument/device_names.h"
#include "core/instrument/front_end.h"
#include "core/instrument/included_files.h"
#include "core/instrument/instrument.h"
#include "core/instrument/locate.h"
#include "core/instrument/settings.h"

namespace clscope::instrument {
namespace {

/// Writes the preprocessor's tokens out as text, with a new line wherever the source has one.
class Expansion : public clang::PreprocessorFrontendAction, private clang::CommentHandler {
public:
    Expansion(const twin::Source& source, DeviceNames& names, twin::Expanded& result)
        : m_source(source), m_names(names), m_result(result) {}

private:
    struct Pragmas : clang::PragmaHandler {
        explicit Pragmas(Expansion& owner) : expansion(owner) {}
        void HandlePragma(clang::Preprocessor& preprocessor, clang::PragmaIntroducer introducer,
                          clang::Token& first) override {
            std::string text = "#pragma";
            const bool expands = preprocessor.getSpelling(first) != "OPENCL";
            for (clang::Token token = first; token.isNot(clang::tok::eod);) {
                text += " " + preprocessor.getSpelling(token);
                if (expands)
                    preprocessor.Lex(token);
                else
                    preprocessor.LexUnexpandedToken(token);
            }
            expansion.write(introducer.Loc, text, true);
        }
        Expansion& expansion;
    };

    clang::SourceManager& sources() { return getCompilerInstance().getSourceManager(); }

    bool HandleComment(clang::Preprocessor&, clang::SourceRange comment) override {
        if (sources().isWrittenInMainFile(comment.getBegin()))
            m_result.comments
                .append(sources().getCharacterData(comment.getBegin()),
                        sources().getCharacterData(comment.getEnd()))
                .push_back('\n');
        return false;
    }

    void write(clang::SourceLocation place, const std::string& text, bool ownLine) {
        place = sources().getFileLoc(place);
        if (sources().isInSystemHeader(place))
            return;
        const auto [file, offset] = sources().getDecomposedLoc(place);
        const std::pair line{file, sources().getLineNumber(file, offset)};
        if (ownLine || line != m_line) {
            m_result.text += m_result.lines.empty() ? "" : "\n";
            m_result.lines.push_back(lineOfPlace(sources(), place));
        } else {
            m_result.text += ' ';
        }
        m_result.text += text;
        m_line = ownLine ? decltype(m_line)() : line;
    }

    /// The text is only cut into tokens, so it can hold no directive.
    void expandExpression(clang::Preprocessor& preprocessor) {
        const clang::FileID file =
            sources().createFileID(llvm::MemoryBuffer::getMemBufferCopy(m_source.expression + "\n"));
        clang::Lexer lexer(file, sources().getBufferOrFake(file), sources(), preprocessor.getLangOpts());
        int open = 0;
        for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof) && open >= 0;) {
            if (token.is(clang::tok::raw_identifier))
                preprocessor.LookUpIdentifierInfo(token);
            open += token.is(clang::tok::l_paren) - token.is(clang::tok::r_paren);
            if (token.isOneOf(clang::tok::semi, clang::tok::l_brace, clang::tok::r_brace, clang::tok::hash,
                              clang::tok::unknown))
                open = -1;
            m_expression.push_back(token);
        }
        if (open != 0 || m_expression.empty()) {
            m_result.problem = open > 0 ? "a parenthesis is not closed" : "it is not one expression";
            return;
        }
        m_expression.emplace_back().startToken();
        m_expression.back().setKind(clang::tok::semi);
        m_expression.back().setLocation(sources().getLocForEndOfFile(file));
        preprocessor.EnterTokenStream(m_expression, false, false);
        for (clang::Token token;
             preprocessor.Lex(token),
             token.getLocation() != m_expression.back().getLocation() && token.isNot(clang::tok::eof);)
            m_result.expression += preprocessor.getSpelling(token) + ' ';
        m_result.expressionLine = m_source.expressionLine;
    }

    void ExecuteAction() override {
        clang::Preprocessor& preprocessor = getCompilerInstance().getPreprocessor();
        m_names.attachTo(preprocessor);
        const IncludedFiles& included = IncludedFiles::attachTo(preprocessor);
        noteDeadLines(preprocessor, m_names, m_result.deadLines);
        noteSettings(preprocessor, m_names, m_result.settings);
        preprocessor.AddPragmaHandler(new Pragmas(*this));
        preprocessor.addCommentHandler(this);
        preprocessor.EnterMainSourceFile();
        clang::Token token;
        bool hasExpression = !m_source.expression.empty();
        for (preprocessor.Lex(token); token.isNot(clang::tok::eof); preprocessor.Lex(token)) {
            if (!token.isAnnotation())
                write(token.getLocation(), preprocessor.getSpelling(token), false);
            if (m_result.lines.size() > m_source.expressionLine && std::exchange(hasExpression, false))
                expandExpression(preprocessor);
        }
        m_result.text += '\n';
        m_result.questions = m_names.questions();
        m_result.includes = included.files();
        if (!m_result.includes.empty())
            m_result.withIncludes = included.inPlace();
    }

    const twin::Source& m_source;
    DeviceNames& m_names;
    twin::Expanded& m_result;
    std::pair<clang::FileID, unsigned> m_line;
    std::vector<clang::Token> m_expression;
};

} // namespace

twin::Expanded expand(const twin::Source& source) {
    const api::BuildOptions options = api::readBuildOptions(source.options);
    if (options.standard.starts_with("CLC++"))
        return {.problem = "it is written in C++ for OpenCL"};

    twin::Expanded result{
        .standard = options.standard, .driverOptions = options.forCompiler, .language = source.language};
    DeviceNames names(source.macros, options);
    Expansion expansion(source, names, result);
    if (const std::optional<FrontEndMessage> error =
            runFrontEnd(jobFor(source, options), expansion).firstError)
        result.problem = "Clang can't preprocess it: " + error->text;
    else
        locateFiles(source, options.includeFolders, result.lines);
    return result;
}

} // namespace clscope::instrument
