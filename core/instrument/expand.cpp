#include "core/instrument/front_end.h"
#include "core/instrument/instrument.h"
#include "core/instrument/locate.h"

#include <regex>

namespace clscope::instrument {
namespace {

struct BuildOptions {
    std::string definitions; ///< As directives.
    std::vector<std::string> forClang;
    std::vector<std::string> includeFolders;
    std::string standard;
    std::string forDriver;
};

BuildOptions readOptions(const std::string& text) {
    llvm::BumpPtrAllocator allocator;
    llvm::StringSaver saver(allocator);
    llvm::SmallVector<const char*> words;
    llvm::cl::TokenizeGNUCommandLine(text, saver, words);

    BuildOptions options;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string word = words[i];
        const auto valueAfter = [&](std::size_t flagSize) -> std::string {
            return word.size() == flagSize && i + 1 < words.size() ? words[++i] : word.substr(flagSize);
        };
        if (word.starts_with("-D")) {
            std::string definition = valueAfter(2);
            if (const std::size_t equals = definition.find('='); equals != std::string::npos)
                definition[equals] = ' ';
            else
                definition += " 1";
            options.definitions += "#define " + definition + "\n";
        } else if (word.starts_with("-U")) {
            options.definitions += "#undef " + valueAfter(2) + "\n";
        } else if (word.starts_with("-I")) {
            options.includeFolders.push_back(valueAfter(2));
            options.forClang.push_back("-I" + options.includeFolders.back());
        } else if (word == "-include") {
            options.definitions += "#include \"" + valueAfter(word.size()) + "\"\n";
        } else if (word != "-Werror" && word != "-cl-kernel-arg-info") {
            if (word.starts_with("-cl-std="))
                options.standard = llvm::StringRef(word).substr(8).upper();
            if (word == "-cl-fast-relaxed-math")
                options.forClang.push_back(word);
            options.forDriver += word + " ";
        }
    }
    return options;
}

/// Macros of Clang's header that a driver defines in its own way. They are left for it to expand.
bool belongsToDriver(const std::string& name) {
    static const std::regex pattern("(CLK_|as_|M_|ATOMIC_|FP_ILOGB|HUGE_VAL).*|NULL|MAXFLOAT|INFINITY|NAN");
    return std::regex_match(name, pattern);
}

/// Whether a driver might define a name that a directive tests.
bool mayBePredefined(std::string_view name) {
    constexpr std::array prefixes{"_",     "cl_",   "cles_",  "CL_", "FP_FAST_",
                                  "POCL_", "LLVM_", "CLANG_", "NV_", "AMD"};
    constexpr std::array dynamic{"__FILE__",    "__LINE__", "__COUNTER__",
                                 "__VA_ARGS__", "_Pragma",  "__VA_OPT__"};
    return std::ranges::any_of(prefixes, [&](const char* prefix) { return name.starts_with(prefix); }) &&
           std::ranges::find(dynamic, name) == dynamic.end() && !name.starts_with("__has_");
}

/// Writes the preprocessor's tokens out as text, with a new line wherever the source has one.
class Expansion : public clang::PreprocessorFrontendAction {
public:
    Expansion(std::string prelude, twin::Expanded& result)
        : m_prelude(std::move(prelude)), m_result(result) {}

    std::set<std::string> testedNames;

private:
    struct Callbacks : clang::PPCallbacks {
        explicit Callbacks(Expansion& owner) : expansion(owner) {}
        void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override {
            if (expansion.sources().isInSystemHeader(name.getLocation()) &&
                belongsToDriver(name.getIdentifierInfo()->getName().str()))
                const_cast<clang::MacroInfo*>(directive->getMacroInfo())->DisableMacro();
        }
        void FileChanged(clang::SourceLocation place, FileChangeReason reason,
                         clang::SrcMgr::CharacteristicKind kind, clang::FileID) override {
            const clang::FileID file = expansion.sources().getFileID(place);
            if (reason == EnterFile && kind == clang::SrcMgr::C_User &&
                expansion.sources().getFileEntryForID(file))
                expansion.findTestedNames(file);
        }
        Expansion& expansion;
    };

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

    /// Reads the branches that are skipped too, since the answers may change which those are.
    void findTestedNames(clang::FileID file) {
        clang::Lexer lexer(file, sources().getBufferOrFake(file), sources(),
                           getCompilerInstance().getLangOpts());
        bool afterHash = false, inCondition = false;
        for (bool last = false; !last;) {
            clang::Token token;
            last = lexer.LexFromRawLexer(token);
            inCondition &= !token.isAtStartOfLine();
            if (token.is(clang::tok::raw_identifier)) {
                const std::string_view name = token.getRawIdentifier();
                if (afterHash)
                    inCondition = name.starts_with("if") || name == "elif";
                else if (mayBePredefined(name) && (inCondition || name.starts_with("__OPENCL_")))
                    testedNames.emplace(name);
            }
            afterHash = token.is(clang::tok::hash) && token.isAtStartOfLine();
        }
    }

    twin::Line lineAt(clang::FileID file, unsigned offset, unsigned number) {
        const std::string_view all = sources().getBufferData(file);
        const std::string_view rest = all.substr(offset + 1 - sources().getColumnNumber(file, offset));
        twin::Line line{.number = number, .text = std::string(rest.substr(0, rest.find_first_of("\r\n")))};
        if (file == sources().getMainFileID())
            line.inProgram = number;
        else
            line.file = includedName(sources().getFilename(sources().getLocForStartOfFile(file)).str());
        return line;
    }

    std::string includedName(const std::string& path) {
        if (path.starts_with("/clscope/headers/"))
            return path.substr(std::string_view("/clscope/headers/").size());
        llvm::SmallString<256> absolute(path);
        getCompilerInstance().getFileManager().makeAbsolutePath(absolute);
        llvm::sys::path::remove_dots(absolute);
        return std::string(absolute);
    }

    void write(clang::SourceLocation place, const std::string& text, bool ownLine) {
        place = sources().getFileLoc(place);
        if (sources().isInSystemHeader(place))
            return;
        const auto [file, offset] = sources().getDecomposedLoc(place);
        const std::pair line{file, sources().getLineNumber(file, offset)};
        if (ownLine || line != m_line) {
            m_result.text += m_result.lines.empty() ? "" : "\n";
            m_result.lines.push_back(lineAt(file, offset, line.second));
        } else {
            m_result.text += ' ';
        }
        m_result.text += text;
        m_line = ownLine ? decltype(m_line)() : line;
    }

    void ExecuteAction() override {
        clang::Preprocessor& preprocessor = getCompilerInstance().getPreprocessor();
        preprocessor.setPredefines(preprocessor.getPredefines() + m_prelude);
        preprocessor.addPPCallbacks(std::make_unique<Callbacks>(*this));
        preprocessor.AddPragmaHandler(new Pragmas(*this));
        preprocessor.EnterMainSourceFile();
        clang::Token token;
        for (preprocessor.Lex(token); token.isNot(clang::tok::eof); preprocessor.Lex(token))
            if (!token.isAnnotation())
                write(token.getLocation(), preprocessor.getSpelling(token), false);
        m_result.text += '\n';
    }

    std::string m_prelude;
    twin::Expanded& m_result;
    std::pair<clang::FileID, unsigned> m_line;
};

} // namespace

twin::Expanded expand(const twin::Source& source) {
    const BuildOptions options = readOptions(source.options);
    twin::Expanded result{.standard = options.standard, .driverOptions = options.forDriver};
    if (options.standard.starts_with("CLC++"))
        return {.problem = "it is written in C++ for OpenCL"};

    std::string prelude = "\n#define __OPENCL_VERSION__ 300\n";
    for (const twin::Macro& macro : source.macros)
        prelude += fmt::format(fmt::runtime(macro.defined ? "#undef {0}\n#define {0} {1}\n" : "#undef {0}\n"),
                               macro.name, macro.value);
    FrontEndJob job{.path = "/clscope/program/program.cl",
                    .text = source.text,
                    .folder = source.folder,
                    .standard = options.standard.empty() ? "CL1.2" : options.standard,
                    .arguments = {"-I/clscope/headers"}};
    job.arguments.insert(job.arguments.end(), options.forClang.begin(), options.forClang.end());
    job.arguments.emplace_back("-I.");
    for (const twin::Header& header : source.headers)
        job.files.push_back({"/clscope/headers/" + header.name, header.text});

    Expansion expansion(prelude + options.definitions, result);
    if (const std::optional<FirstError> error = runFrontEnd(job, expansion))
        result.problem = "Clang can't preprocess it: " + error->message;
    for (const twin::Macro& macro : source.macros)
        expansion.testedNames.erase(macro.name);
    result.questions.assign(expansion.testedNames.begin(), expansion.testedNames.end());
    if (result.problem.empty())
        locateFiles(source, options.includeFolders, result.lines);
    return result;
}

} // namespace clscope::instrument
