#include "app/cli/memory_options.h"
#include "app/cli/subcommand.h"
#include "core/api/names.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/words.h"
#include "core/data/formats.h"
#include "core/model/describe.h"
#include "core/model/held_bytes.h"
#include "core/model/loader.h"

#include <fmt/format.h>

namespace clscope::cli {
namespace {

struct DumpOptions {
    std::string file;
    MemoryOptions memory;
    std::string output;
};

int dump(const DumpOptions& options) {
    requireKindOrNothing(options.output, "a NumPy array", "\x93NUMPY");
    const model::Model model = model::load(options.file);
    if (!model.recording.contents)
        throw Error(options.file + " holds no contents; record with --contents");
    const model::ObjectId object = options.memory.objectIn(model);
    const model::Moment moment = options.memory.momentIn(model, object);
    model::HeldBytes held = heldBytesAt(model, object, moment);
    const model::Interpretation shown = interpretationOf(model, object, moment);
    const data::Array array = shown.arrayOf(std::move(held.bytes));
    writeFile(options.output,
              shown.type.isStruct() ? data::encodeNpy(array, shown.type.layout) : data::encodeNpy(array),
              permissionsOf(options.file));
    fmt::print("{}\n", printable(fmt::format("{}: {}[{}] of {}", options.output, shown.type.name(),
                                             data::formatShape(shown.shape, ", "), nameOf(model, object))));
    if (held.neverWritten > 0)
        fmt::print("Nothing had written {} of it, which the file has as zeros.\n",
                   formatBytes(held.neverWritten));
    if (const std::string doubt = options.memory.doubtIn(model, object); !doubt.empty())
        fmt::print("{}\n", printable(doubt));
    return 0;
}

const Subcommand dumpCommand("dump", [](CLI::App& app) -> Subcommand::Action {
    app.description("Write what a buffer held as a NumPy array, from a session with --contents");
    const auto options = std::make_shared<DumpOptions>();
    app.add_option("FILE", options->file, "The session")->required();
    options->memory.declare(app);
    app.add_option("-o,--output", options->output, "The .npy file to write")->required()->type_name("FILE");
    return [options] {
        options->memory.requireObject();
        return dump(*options);
    };
});

} // namespace
} // namespace clscope::cli
