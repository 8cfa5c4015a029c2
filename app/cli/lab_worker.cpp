#include "app/cli/subcommand.h"
#include "core/lab/worker/serve.h"

namespace clscope::cli {
namespace {

const Subcommand labWorkerCommand("lab-worker", [](CLI::App& app) -> Subcommand::Action {
    app.group(""); // Hidden: only the lab starts it.
    return lab::serveRequests;
});

} // namespace
} // namespace clscope::cli
