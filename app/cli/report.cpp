#include "core/report/report.h"
#include "app/cli/scope_options.h"
#include "app/cli/subcommand.h"
#include "core/model/loader.h"
#include "core/report/merged.h"

#include <fmt/format.h>

namespace clscope::cli {
namespace {

struct ReportOptions {
    std::vector<std::string> files;
    bool json = false;
    ScopeOptions scope;
};

std::string reportOfOne(const ReportOptions& options) {
    const model::Model model = model::load(options.files.front());
    const query::Scope scope(model, options.scope.range, options.scope.filter);
    const report::Digest digest = report::digestOf(model, scope);
    return options.json ? report::asJson(model, digest, scope) : report::asText(model, digest, scope);
}

std::string reportOfSeveral(const ReportOptions& options) {
    using enum report::MergedReport::Form;
    model::SessionSet set = model::sessionSetOf(options.files);
    report::MergedReport merged(set, options.json ? Json : Text);
    model::forEachMember(set, options.scope.range,
                         [&](const model::Member&, const model::Model& model, model::TimeRange range) {
                             const query::Scope scope(model, range, options.scope.filter);
                             merged.add(model, report::digestOf(model, scope), scope);
                         });
    return merged.print();
}

const Subcommand reportCommand("report", [](CLI::App& app) -> Subcommand::Action {
    app.description("Print a session's kernels, objects, memory, errors and findings");
    const auto options = std::make_shared<ReportOptions>();
    app.add_option("FILE", options->files, "A session from clscope record, or those of several MPI ranks")
        ->required();
    app.add_flag("--json", options->json, "Print JSON");
    options->scope.declare(app);
    return [options] {
        fmt::print("{}", options->files.size() == 1 ? reportOfOne(*options) : reportOfSeveral(*options));
        return 0;
    };
});

} // namespace
} // namespace clscope::cli
