#include "app/cli/record_options.h"
#include "app/cli/subcommand.h"
#include "core/model/loader.h"
#include "core/report/report.h"

#include <fmt/format.h>

namespace clscope::cli {
namespace {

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
        if (!choices->quiet && result.written) {
            const model::Model model = model::load(result.session);
            fmt::print(stderr, "{}", report::closingSummary(model, findings::analyze(model)));
            fmt::print(stderr, "Saved {}\n", result.session.string());
        }
        return result.exitStatus;
    };
});

} // namespace
} // namespace clscope::cli
