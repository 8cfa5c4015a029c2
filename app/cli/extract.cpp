#include "core/lab/extract.h"
#include "app/cli/subcommand.h"
#include "core/base/files.h"
#include "core/model/launch_numbers.h"
#include "core/model/loader.h"

#include <fmt/format.h>

namespace clscope::cli {
namespace {

const Subcommand extractCommand("extract", [](CLI::App& app) -> Subcommand::Action {
    app.description("Turn a launch that record kept into an experiment");
    const auto file = std::make_shared<std::string>();
    const auto folder = std::make_shared<std::string>();
    app.add_option("file", *file, "The session")->required()->type_name("FILE");
    const auto launch = std::make_shared<std::string>();
    app.add_option("--launch", *launch, "Which one, in a session with --contents")->type_name("KERNEL[:NTH]");
    app.add_option("-o,--output", *folder, "Where to write experiment.toml and its data")
        ->required()
        ->type_name("DIR");
    return [=] {
        const model::Model model = model::load(*file);
        const lab::ExtractTarget target{*folder, permissionsOf(*file)};
        fmt::print("{}\n", (launch->empty() ? lab::extractLaunch(model, target)
                                            : lab::extractLaunch(model, launchNamed(model, *launch), target))
                               .string());
        return 0;
    };
});

} // namespace
} // namespace clscope::cli
