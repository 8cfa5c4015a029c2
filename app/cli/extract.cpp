#include "core/lab/extract.h"
#include "app/cli/subcommand.h"
#include "core/model/loader.h"

#include <fmt/format.h>

namespace clscope::cli {
namespace {

const Subcommand extractCommand("extract", [](CLI::App& app) -> Subcommand::Action {
    app.description("Turn the launch that record --capture-launch kept into an experiment");
    const auto file = std::make_shared<std::string>();
    const auto folder = std::make_shared<std::string>();
    app.add_option("file", *file, "The session")->required()->type_name("FILE");
    app.add_option("-o,--output", *folder, "Where to write experiment.toml and its data")
        ->required()
        ->type_name("DIR");
    return [=] {
        fmt::print("{}\n", lab::extractLaunch(model::load(*file), *folder).string());
        return 0;
    };
});

} // namespace
} // namespace clscope::cli
