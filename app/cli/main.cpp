#include "app/cli/subcommand.h"
#include "core/base/installation.h"
#include "core/base/words.h"

#include <fmt/format.h>

namespace {

constexpr int wrongUsage = 2;

int dispatch(int argc, char** argv) {
    using clscope::cli::Subcommand;
    CLI::App app("Inspect and profile OpenCL programs.", "clscope");
    app.set_version_flag("--version", fmt::format("clscope {}", clscope::installation::version()));
    app.require_subcommand(0, 1);

    std::map<const CLI::App*, Subcommand::Action> actions;
    for (const auto& [name, declare] : Subcommand::all()) {
        CLI::App* subcommand = app.add_subcommand(name);
        actions[subcommand] = declare(*subcommand);
    }
    // This comes after the subcommands, which would inherit it.
    app.footer("To begin:\n"
               "  Profile            clscope record --profile-kernels -- ./program\n"
               "  Find mistakes      clscope record --check-kernels -- ./program\n"
               "  Look at the data   clscope record --contents -- ./program\n"
               "Then open program.clscope with clscope-gui, or print it with clscope report.");
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    }
    if (app.get_subcommands().empty())
        throw CLI::RequiredError("A command (see clscope --help)");
    return actions.at(app.get_subcommands().front())();
}

} // namespace

int main(int argc, char** argv) {
    try {
        return dispatch(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "clscope: %s\n", clscope::printable(error.what()).c_str());
        return wrongUsage;
    }
}
