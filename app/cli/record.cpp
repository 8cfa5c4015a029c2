#include "app/cli/record_options.h"
#include "app/cli/subcommand.h"
#include "core/model/loader.h"
#include "core/report/report.h"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace clscope::cli {
namespace {

/// In a process of its own: on a large session it can run out of memory and be killed, or find nobody reading
/// its output, and neither may change the exit status.
void printSummary(const std::filesystem::path& session) {
    std::signal(SIGPIPE, SIG_IGN);
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) {
        try {
            const model::Model model = model::load(session);
            fmt::print(stderr, "{}", report::closingSummary(model, findings::analyze(model)));
        } catch (const std::exception&) {
            _exit(1);
        }
        _exit(0);
    }
    int status = 1;
    if (child > 0)
        waitpid(child, &status, 0);
    if (status != 0)
        std::fputs("clscope: the summary could not be made. The session is whole: try `clscope report`.\n",
                   stderr);
    std::fputs(fmt::format("Saved {}\n", session.string()).c_str(), stderr);
}

const Subcommand recordCommand("record", [](CLI::App& app) -> Subcommand::Action {
    app.description("Trace an unmodified program into a session file");
    struct Choices {
        record::Options recording;
        bool quiet = false;
    };
    const auto choices = std::make_shared<Choices>();
    app.add_flag("-q,--quiet", choices->quiet, "Print no closing summary");
    addRecordOptions(app, choices->recording);
    return [choices] {
        const record::Result result = record::run(choices->recording);
        if (!choices->quiet && result.written)
            printSummary(result.session);
        return result.exitStatus;
    };
});

} // namespace
} // namespace clscope::cli
