#include "core/report/report.h"
#include "app/cli/scope_options.h"
#include "app/cli/subcommand.h"
#include "core/findings/narrowing.h"
#include "core/model/loader.h"

#include <fmt/format.h>

namespace clscope::cli {
namespace {

struct ReportOptions {
    std::string file;
    bool json = false;
    ScopeOptions scope;
};

const Subcommand reportCommand("report", [](CLI::App& app) -> Subcommand::Action {
    app.description("Print a session's kernels, objects, memory, errors and findings");
    const auto options = std::make_shared<ReportOptions>();
    app.add_option("FILE", options->file, "A session from clscope record")->required();
    app.add_flag("--json", options->json, "Print JSON");
    options->scope.declare(app);
    return [options] {
        const model::Model model = model::load(options->file);
        const query::Scope scope(model, options->scope.range, options->scope.filter);
        findings::Analysis found = findings::analyze(model);
        found.findings = passing(std::move(found.findings), model, scope.range, scope.filter);
        fmt::print("{}",
                   options->json ? report::asJson(model, found, scope) : report::asText(model, found, scope));
        return 0;
    };
});

} // namespace
} // namespace clscope::cli
