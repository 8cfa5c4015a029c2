#include "core/report/report.h"
#include "app/cli/subcommand.h"
#include "core/model/loader.h"

#include <fmt/format.h>

namespace clscope::cli {
namespace {

struct ReportOptions {
    std::string file;
    bool json = false;
};

const Subcommand reportCommand("report", [](CLI::App& app) -> Subcommand::Action {
    app.description("Print a session's kernels, objects, memory, errors and findings");
    const auto options = std::make_shared<ReportOptions>();
    app.add_option("FILE", options->file, "A session from clscope record")->required();
    app.add_flag("--json", options->json, "Print JSON");
    return [options] {
        const model::Model model = model::load(options->file);
        const findings::Analysis found = findings::analyze(model);
        fmt::print("{}", options->json ? report::asJson(model, found) : report::asText(model, found));
        return 0;
    };
});

} // namespace
} // namespace clscope::cli
