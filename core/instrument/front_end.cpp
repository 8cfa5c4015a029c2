#include "core/instrument/front_end.h"

#include "core/api/build_options.h"
#include "core/instrument/embedded.h"

namespace clscope::instrument {
namespace {

constexpr std::string_view givenHeaders = "/clscope/headers/";

class MessageKeeper : public clang::DiagnosticConsumer {
public:
    FrontEndMessages messages;

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                          const clang::Diagnostic& diagnostic) override {
        if (level < clang::DiagnosticsEngine::Warning || messages.firstError)
            return;
        llvm::SmallString<128> text;
        diagnostic.FormatDiagnostic(text);
        FrontEndMessage message{std::string(text)};
        if (diagnostic.hasSourceManager() && diagnostic.getLocation().isValid()) {
            message.line = lineOfPlace(diagnostic.getSourceManager(), diagnostic.getLocation());
        }
        if (level == clang::DiagnosticsEngine::Warning)
            messages.warnings.push_back(message);
        else
            messages.firstError = message;
    }
};

template <typename Call>
void placeCallee(Call& call, clang::DeclRefExpr& callee, clang::SourceLocation place) {
    callee.setLocation(place);
    // From version 21 a call keeps a copy of its place, which this setter renews.
    if constexpr (requires { call.setUsesMemberSyntax(false); })
        call.setUsesMemberSyntax(false);
}

/// Clang declares a builtin such as to_global() anew for the address spaces of its arguments, and loses the
/// place of its name. The call would then seem to begin at its first argument.
void restoreCalleePlaces(Stmt* node, const clang::SourceManager& sources) {
    if (!node)
        return;
    for (Stmt* child : node->children())
        restoreCalleePlaces(child, sources);
    auto* call = dyn_cast<CallExpr>(node);
    auto* callee = call ? dyn_cast<clang::DeclRefExpr>(call->getCallee()->IgnoreImpCasts()) : nullptr;
    if (!callee || callee->getLocation().isValid() || call->getNumArgs() == 0)
        return;
    const auto [file, argument] =
        sources.getDecomposedLoc(sources.getFileLoc(call->getArg(0)->getBeginLoc()));
    const std::size_t name =
        sources.getBufferData(file).substr(0, argument).rfind(callee->getDecl()->getNameAsString());
    if (name != llvm::StringRef::npos)
        placeCallee(*call, *callee, sources.getComposedLoc(file, name));
}

/// Exceptions must not pass through Clang, which is built without them.
class TreeAction : public clang::ASTFrontendAction {
public:
    explicit TreeAction(const TreeUse& use) : m_use(use) {}

    std::exception_ptr failure;

private:
    struct Consumer : clang::ASTConsumer {
        explicit Consumer(TreeAction& owner) : action(owner) {}
        void HandleTranslationUnit(clang::ASTContext& context) override {
            try {
                if (context.getDiagnostics().hasErrorOccurred())
                    return;
                for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls())
                    restoreCalleePlaces(declaration->getBody(), context.getSourceManager());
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

    const TreeUse& m_use;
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

using FileSystem = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

/// Makes the diagnostics anew, from the compiler's options as they are now.
void connectCompiler(clang::CompilerInstance& compiler, const FileSystem& files, MessageKeeper& keeper) {
#if LLVM_VERSION_MAJOR >= 22
    compiler.setVirtualFileSystem(files);
    compiler.createDiagnostics(&keeper, false);
    compiler.createFileManager();
#elif LLVM_VERSION_MAJOR >= 20
    compiler.createDiagnostics(*files, &keeper, false);
    compiler.createFileManager(files);
#else
    compiler.createDiagnostics(&keeper, false);
    compiler.createFileManager(files);
#endif
}

bool deviceHas(const std::vector<std::string>& language, std::string_view feature) {
    return language.empty() || std::ranges::count(language, feature) > 0;
}

/// One way to read the source.
struct ParseDialect {
    std::string standard;
    bool hasGenericPointers = true; ///< It is optional in OpenCL C 3.0.
};

/// The device's own comes first. Drivers accept more than the standard that they are asked for, such as
/// `static` in OpenCL C 1.1, so the others follow.
std::vector<ParseDialect> parseDialectsOf(const twin::Expanded& unit) {
    const ParseDialect third{"CL3.0", deviceHas(unit.language, "__opencl_c_generic_address_space")};
    if (unit.standard < "CL2")
        return {{"CL1.2"}, {"CL2.0"}, third};
    if (unit.standard >= "CL3" && !third.hasGenericPointers)
        return {third, {"CL2.0"}, {"CL1.2"}};
    return {{"CL2.0"}, third, {"CL1.2"}};
}

} // namespace

/// Clang allows every extension for these targets. Only those are turned off whose absence changes what valid
/// source means, since drivers accept some that they do not list.
std::vector<std::string> argumentsForLanguage(const std::vector<std::string>& language,
                                              const api::BuildOptions& options) {
    std::vector<std::string> arguments;
    if (options.hasSingleConstants)
        arguments.emplace_back("-cl-single-precision-constant");
    if (!deviceHas(language, "cl_khr_fp64") && !deviceHas(language, "cl_amd_fp64") &&
        !deviceHas(language, "__opencl_c_fp64"))
        arguments.emplace_back("-cl-ext=-cl_khr_fp64,-__opencl_c_fp64");
    // Clang's header declares a vendor's builtins where the extension's macro is defined.
    for (const std::string& name : language)
        if (name.starts_with("cl_intel_") || name.starts_with("cl_amd_") || name.starts_with("cl_arm_"))
            arguments.push_back("-D" + name + "=1");
    return arguments;
}

void parse(const twin::Expanded& unit, unsigned addressBits, const TreeUse& use) {
    FrontEndJob job{.path = "/clscope/expanded.cl", .text = withoutHints(unit.text)};
    const std::string width = addressBits == 32 ? "" : "64";
    std::vector<std::string> triples{"spir" + width};
    if (unit.text.find("asm") != std::string::npos)
        triples.insert(triples.end(), {"nvptx" + width, "amdgcn"});

    std::optional<FrontEndMessage> furthest;
    for (const ParseDialect& dialect : parseDialectsOf(unit)) {
        for (const bool wholeHeader : {false, true}) {
            for (const std::string& triple : triples) {
                job.wholeHeader = wholeHeader;
                job.triple = triple;
                job.standard = dialect.standard;
                job.arguments =
                    argumentsForLanguage(unit.language, api::readBuildOptions(unit.driverOptions));
                if (!dialect.hasGenericPointers)
                    job.arguments.emplace_back("-cl-ext=-__opencl_c_generic_address_space,-__opencl_c_pipes,-"
                                               "__opencl_c_device_enqueue");
                TreeAction action(use);
                const FrontEndMessages messages = runFrontEnd(job, action);
                if (action.failure)
                    std::rethrow_exception(action.failure);
                if (!messages.firstError)
                    return;
                if (!furthest || messages.firstError->line.inProgram > furthest->line.inProgram)
                    furthest = messages.firstError;
            }
        }
    }
    const std::uint32_t line = furthest->line.inProgram;
    throw Rejected(line > 0 && line <= unit.lines.size() ? unit.lines[line - 1] : twin::Line(),
                   furthest->text);
}

FrontEndJob jobFor(const twin::Source& source, const api::BuildOptions& options) {
    FrontEndJob job{.path = "/clscope/program/program.cl",
                    .text = source.text,
                    .folder = source.folder,
                    .standard = options.standard.empty() ? "CL1.2" : options.standard,
                    .arguments = {fmt::format("-I{}", givenHeaders)}};
    for (const std::string& folder : options.includeFolders)
        if (!folder.empty())
            job.arguments.push_back("-I" + folder);
    job.arguments.emplace_back("-I.");
    if (options.hasFastMath)
        job.arguments.emplace_back("-cl-fast-relaxed-math");
    for (const twin::Header& header : source.headers)
        job.files.push_back({std::string(givenHeaders) + header.name, header.text});
    return job;
}

twin::Line lineOfPlace(const clang::SourceManager& sources, clang::SourceLocation place) {
    place = sources.getFileLoc(place);
    const auto [file, offset] = sources.getDecomposedLoc(place);
    if (!sources.getFileEntryForID(file) || sources.isInSystemHeader(place))
        return {};
    const std::string_view all = sources.getBufferData(file), path = sources.getFilename(place);
    const std::string_view rest = all.substr(offset + 1 - sources.getColumnNumber(file, offset));
    twin::Line line{.number = sources.getLineNumber(file, offset),
                    .text = std::string(rest.substr(0, rest.find_first_of("\r\n")))};
    if (file == sources.getMainFileID()) {
        line.inProgram = line.number;
    } else if (path.starts_with(givenHeaders)) {
        line.file = path.substr(givenHeaders.size());
    } else {
        llvm::SmallString<256> absolute{llvm::StringRef(path)};
        sources.getFileManager().makeAbsolutePath(absolute);
        llvm::sys::path::remove_dots(absolute);
        line.file = std::string(absolute);
    }
    return line;
}

FrontEndMessages runFrontEnd(const FrontEndJob& job, clang::FrontendAction& action) {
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
    // Clang's own NAN can't be the first value of a constant, as drivers' can.
    const std::string wholeHeader =
        job.wholeHeader ? "#include \"opencl-c-base.h\"\n" + job.beforeBuiltins + clscopeWholeHeader +
                              ("\n#undef NAN\n#define NAN (__builtin_nanf(\"\"))\n")
                        : "";
    add("/clscope/builtin/opencl-c.h", job.wholeHeader ? wholeHeader.c_str() : clscopeWholeHeader);
    add(job.path, job.text);
    for (const twin::Header& file : job.files)
        add(file.name, file.text);

    const std::string standard = "-cl-std=" + job.standard;
    std::vector<const char*> arguments{
        "-triple",
        job.triple.c_str(),
        "-x",
        "cl",
        standard.c_str(),
        "-fgnu-keywords",
        "-fno-spell-checking",
        "-fno-caret-diagnostics",
        "-nostdsysteminc",
        "-nobuiltininc", // That folder would be "include", and its files the system's.
        "-isystem",
        "/clscope/builtin",
        "-finclude-default-header"};
    if (!job.wholeHeader)
        arguments.push_back("-fdeclare-opencl-builtins");
    if (!job.warns)
        arguments.insert(arguments.end(), {"-Wno-everything", "-w"});
    for (const std::string& argument : job.arguments)
        arguments.push_back(argument.c_str());
    arguments.push_back(job.path.c_str());

    MessageKeeper keeper;
    clang::CompilerInstance compiler;
    connectCompiler(compiler, files, keeper);
    if (clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments,
                                                  compiler.getDiagnostics())) {
        compiler.getDiagnosticOpts().ShowCarets = false;
        connectCompiler(compiler, files, keeper);
        compiler.ExecuteAction(action);
    }
    return keeper.messages;
}

} // namespace clscope::instrument
