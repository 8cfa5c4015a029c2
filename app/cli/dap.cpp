#include "app/cli/subcommand.h"
#include "core/debug/dap/server.h"

#include <iostream>

namespace clscope::cli {
namespace {

const Subcommand dapCommand("dap", [](CLI::App& app) -> Subcommand::Action {
    app.description(
        "Let an editor step a work-item, by the Debug Adapter Protocol on standard input and output");
    return [] {
        debug::dap::serve(std::cin, std::cout);
        return 0;
    };
});

} // namespace
} // namespace clscope::cli
