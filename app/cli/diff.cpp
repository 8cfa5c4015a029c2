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
};

const Subcommand diffCommand("diff", [](CLI::App& app) -> Subcommand::Action {
    const auto options = std::make_shared<DiffOptions>();
    app.description("Compare two sessions: kernel times, calls, peak memory and findings");
    app.add_option("BEFORE", options->before, "The earlier session")->required();
    app.add_option("AFTER", options->after, "The later session")->required();
    app.add_flag("--json", options->json, "Print JSON");
    return [options] {
        compare::Profile before = compare::loadProfile(options->before).value();
        const auto comparison =
            compare::compare(std::move(before), compare::loadProfile(options->after).value());
        fmt::print("{}", options->json ? asJson(comparison) : printable(asText(comparison)));
        return 0;
    };
});

} // namespace
} // namespace clscope::cli
