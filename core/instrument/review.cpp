#include "core/instrument/device_names.h"
#include "core/instrument/front_end.h"
#include "core/instrument/instrument.h"
#include "core/instrument/locate.h"

namespace clscope::instrument {
namespace {

/// Parses the source as it was written, since Clang holds many warnings back inside macros.
class Reading : public clang::ASTFrontendAction {
public:
    explicit Reading(DeviceNames& names) : m_names(names) {}

private:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                          llvm::StringRef) override {
        m_names.defineIn(compiler.getPreprocessor());
        return std::make_unique<clang::ASTConsumer>();
    }

    DeviceNames& m_names;
};

FrontEndMessages messagesOf(const FrontEndJob& job, const twin::Source& source,
                            const api::BuildOptions& options) {
    DeviceNames names(source.macros, options);
    Reading reading(names);
    return runFrontEnd(job, reading);
}

/// Clang's header declares the builtins of most extensions where their macros are defined.
FrontEndJob without(FrontEndJob job, const std::vector<std::string>& extensions) {
    job.wholeHeader = true;
    job.beforeBuiltins.clear();
    for (const std::string& name : extensions) {
        job.arguments.push_back("-cl-ext=-" + name);
        job.beforeBuiltins += fmt::format("#undef {}\n", name);
    }
    return job;
}

/// Finds the extension without which the source has that error.
void blame(const twin::ReviewRequest& request, const FrontEndJob& job, const api::BuildOptions& options,
           twin::Review& review) {
    const auto errorWithout = [&](const std::vector<std::string>& extensions) {
        return messagesOf(without(job, extensions), request.source, options).firstError;
    };
    std::optional<FrontEndMessage> error = errorWithout(request.lacking);
    if (!error)
        return;
    if (const auto anyway = errorWithout({})) {
        review.problem = Rejected(anyway->line, anyway->text).what();
        return;
    }
    // Some go only in pairs, so they are taken away one after another, and never one alone.
    std::size_t fine = 0, failing = request.lacking.size();
    while (failing - fine > 1) {
        const std::size_t middle = (fine + failing) / 2;
        const auto found = errorWithout({request.lacking.begin(), request.lacking.begin() + middle});
        const bool isOfSource = found && found->line.number != 0;
        (isOfSource ? failing : fine) = middle;
        error = isOfSource ? found : error;
    }
    if (error->line.number != 0) {
        review.needed = request.lacking[failing - 1];
        review.error = {error->line, error->text};
    }
}

void findNeededExtension(const twin::ReviewRequest& request, FrontEndJob job,
                         const api::BuildOptions& options, twin::Review& review) {
    if (request.source.text.find("asm") != std::string::npos &&
        messagesOf(without(job, {}), request.source, options).firstError)
        job.triple = "nvptx64";
    // Without its own atom_add(), C lets a pointer to long go to that for int.
    FrontEndJob strict = job;
    strict.arguments.emplace_back("-Werror=incompatible-pointer-types");
    blame(request, strict, options, review);
    if (!std::exchange(review.problem, {}).empty())
        blame(request, job, options, review);
}

/// The quick declarations of the builtins come first, and then the whole header and a target with assembly.
void findWarnings(const twin::Source& source, FrontEndJob job, const api::BuildOptions& options,
                  twin::Review& review) {
    FrontEndMessages messages = messagesOf(job, source, options);
    for (const char* triple : {"spir64", "nvptx64"}) {
        job.wholeHeader = true;
        job.triple = triple;
        if (messages.firstError)
            messages = messagesOf(job, source, options);
    }
    if (messages.firstError)
        review.problem = Rejected(messages.firstError->line, messages.firstError->text).what();
    for (const FrontEndMessage& message : messages.warnings)
        if (message.line.number != 0)
            review.warnings.push_back({message.line, message.text});
}

} // namespace

twin::Review review(const twin::ReviewRequest& request) {
    const twin::Source& source = request.source;
    const api::BuildOptions options = api::readBuildOptions(source.options);
    FrontEndJob job = jobFor(source, options);
    job.warns = true;
    std::ranges::move(argumentsForLanguage(source.language, options), std::back_inserter(job.arguments));
    // What the device has is not Clang's to say, and a driver has its own attributes and pragmas.
    job.arguments.insert(job.arguments.end(), {"-Wno-ignored-pragmas", "-Wno-unknown-attributes"});

    twin::Review review;
    if (request.lacking.empty())
        findWarnings(source, job, options, review);
    else
        findNeededExtension(request, job, options, review);

    std::vector<twin::Line> lines{review.error.line};
    for (const twin::Warning& warning : review.warnings)
        lines.push_back(warning.line);
    if (lines.size() > 1 || !review.needed.empty())
        locateFiles(source, options.includeFolders, lines);
    review.error.line = lines.front();
    for (std::size_t i = 1; i < lines.size(); ++i)
        review.warnings[i - 1].line = lines[i];
    return review;
}

} // namespace clscope::instrument
