#include "app/cli/subcommand.h"
#include "core/base/words.h"
#include "core/compare/comparison.h"

#include <fmt/format.h>

namespace clscope::cli {
namespace {

struct DiffOptions {
    std::string before;
    std::string after;
    bool json = false;
    std::optional<double> absolute;
    std::optional<double> relative;
};

const Subcommand diffCommand("diff", [](CLI::App& app) -> Subcommand::Action {
    const auto options = std::make_shared<DiffOptions>();
    app.description("Compare two sessions: kernel times, calls, peak memory, findings and data");
    app.add_option("BEFORE", options->before, "The earlier session")->required();
    app.add_option("AFTER", options->after, "The later session")->required();
    app.add_option("--atol", options->absolute, "The absolute tolerance for sessions with --contents")
        ->type_name("X")
        ->check(CLI::NonNegativeNumber);
    app.add_option("--rtol", options->relative, "The relative one (without either: one that suits the type)")
        ->type_name("X")
        ->check(CLI::NonNegativeNumber);
    app.add_flag("--json", options->json, "Print JSON");
    return [options] {
        compare::Profile before = compare::loadProfile(options->before).value();
        compare::Comparison comparison =
            compare::compare(std::move(before), compare::loadProfile(options->after).value());
        std::optional<data::Tolerance> tolerance;
        if (options->absolute || options->relative)
            tolerance = {options->absolute.value_or(0), options->relative.value_or(0)};
        if (comparison.before.data && comparison.after.data)
            comparison.data = compareData(*comparison.before.data, *comparison.after.data, tolerance);
        fmt::print("{}", options->json ? asJson(comparison) : printable(asText(comparison)));
        return 0;
    };
});

} // namespace
} // namespace clscope::cli
