#include "core/instrument/front_end.h"

#include "core/instrument/embedded.h"

namespace clscope::instrument {
namespace {

class ErrorKeeper : public clang::DiagnosticConsumer {
public:
    std::optional<FirstError> first;

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                          const clang::Diagnostic& diagnostic) override {
        if (level < clang::DiagnosticsEngine::Error || first)
            return;
        llvm::SmallString<128> message;
        diagnostic.FormatDiagnostic(message);
        first = {std::string(message)};
        if (!diagnostic.hasSourceManager() || diagnostic.getLocation().isInvalid())
            return;
        const clang::SourceManager& sources = diagnostic.getSourceManager();
        if (const clang::SourceLocation place = sources.getFileLoc(diagnostic.getLocation());
            sources.isWrittenInMainFile(place))
            first->line = sources.getSpellingLineNumber(place);
    }
};

/// Exceptions must not pass through Clang, which is built without them.
class TreeAction : public clang::ASTFrontendAction {
public:
    explicit TreeAction(const std::function<void(clang::ASTContext&)>& use) : m_use(use) {}

    std::exception_ptr failure;

private:
    struct Consumer : clang::ASTConsumer {
        explicit Consumer(TreeAction& owner) : action(owner) {}
        void HandleTranslationUnit(clang::ASTContext& context) override {
            try {
                if (!context.getDiagnostics().hasErrorOccurred())
                    action.m_use(context);
            } catch (...) {
                action.failure = std::current_exception();
            }
        }
        TreeAction& action;
    };

    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance&,
                                                          llvm::StringRef) override {
        return std::make_unique<Consumer>(*this);
    }

    const std::function<void(clang::ASTContext&)>& m_use;
};

/// Pragmas other than OpenCL's and `pack` don't change what a program means, and drivers accept more forms of
/// them than Clang does. They become spaces, so that offsets stay the same.
std::string withoutHints(std::string text) {
    for (std::size_t at = 0; (at = text.find("#pragma ", at)) != std::string::npos; ++at) {
        const std::string_view line = std::string_view(text).substr(at, text.find('\n', at) - at);
        if ((at == 0 || text[at - 1] == '\n') && !line.starts_with("#pragma OPENCL EXTENSION") &&
            !line.starts_with("#pragma pack"))
            text.replace(at, line.size(), line.size(), ' ');
    }
    return text;
}

} // namespace

std::optional<FirstError> runFrontEnd(const FrontEndJob& job, clang::FrontendAction& action) {
    const auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    const auto files =
        llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
    files->pushOverlay(memory);
    // If the folder is gone, only an #include that needs it fails.
    if (!job.folder.empty())
        std::ignore = files->setCurrentWorkingDirectory(job.folder);
    const auto add = [&](const std::string& path, llvm::StringRef text) {
        memory->addFile(path, 0, llvm::MemoryBuffer::getMemBuffer(text));
    };
    add("/clscope/builtin/opencl-c-base.h", clscopeBaseHeader);
    add("/clscope/builtin/opencl-c.h", clscopeWholeHeader);
    add(job.path, job.text);
    for (const twin::Header& file : job.files)
        add(file.name, file.text);

    const std::string standard = "-cl-std=" + job.standard;
    std::vector<const char*> arguments{"-triple",
                                       job.triple.c_str(),
                                       "-x",
                                       "cl",
                                       standard.c_str(),
                                       "-w",
                                       "-Wno-everything",
                                       "-fgnu-keywords",
                                       "-fno-spell-checking",
                                       "-fno-caret-diagnostics",
                                       "-nostdsysteminc",
                                       "-isystem",
                                       "/clscope/builtin",
                                       "-finclude-default-header"};
    if (!job.wholeHeader)
        arguments.push_back("-fdeclare-opencl-builtins");
    for (const std::string& argument : job.arguments)
        arguments.push_back(argument.c_str());
    arguments.push_back(job.path.c_str());

    ErrorKeeper errors;
    clang::CompilerInstance compiler;
    compiler.createDiagnostics(&errors, false);
    if (clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments,
                                                  compiler.getDiagnostics())) {
        compiler.getDiagnosticOpts().ShowCarets = false;
        compiler.createDiagnostics(&errors, false);
        compiler.createFileManager(files);
        compiler.ExecuteAction(action);
    }
    return errors.first;
}

void parse(const twin::Expanded& unit, unsigned addressBits,
           const std::function<void(clang::ASTContext&)>& use) {
    FrontEndJob job{.path = "/clscope/expanded.cl", .text = withoutHints(unit.text)};
    const std::string width = addressBits == 64 ? "64" : "";
    // Drivers accept more than the standard that they are asked for, such as `static` in OpenCL C 1.1.
    std::vector<std::string> standards{"CL1.2", "CL2.0"};
    if (unit.standard >= "CL2")
        standards = {"CL2.0", "CL3.0", "CL1.2"};
    std::vector<std::string> triples{"spir" + width};
    if (unit.text.find("asm") != std::string::npos)
        triples.insert(triples.end(), {"nvptx" + width, "amdgcn"});

    std::optional<FirstError> furthest;
    for (const bool wholeHeader : {false, true}) {
        for (const std::string& triple : triples) {
            for (const std::string& standard : standards) {
                job.wholeHeader = wholeHeader;
                job.triple = triple;
                job.standard = standard;
                TreeAction action(use);
                const std::optional<FirstError> error = runFrontEnd(job, action);
                if (action.failure)
                    std::rethrow_exception(action.failure);
                if (!error)
                    return;
                if (!furthest || error->line > furthest->line)
                    furthest = error;
            }
        }
    }
    const bool placed = furthest->line > 0 && furthest->line <= unit.lines.size();
    throw Unsupported(fmt::format(
        "Clang does not accept {}: {}",
        placed ? fmt::format("line {}", unit.lines[furthest->line - 1].number) : "it", furthest->message));
}

} // namespace clscope::instrument
