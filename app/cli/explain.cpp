#include "app/cli/memory_options.h"
#include "app/cli/replay_options.h"
#include "app/cli/subcommand.h"
#include "core/base/words.h"
#include "core/debug/printing/printing.h"

#include <fmt/format.h>

namespace clscope::cli {
namespace {

struct ExplainOptions : ReplayOptions {
    MemoryOptions memory;
    std::string element;
    std::string field;
    std::optional<std::uint64_t> depth;
};

int explain(const ExplainOptions& options) {
    constexpr std::uint64_t depthOfText = 3;
    options.memory.requireObject();
    const std::vector<std::uint64_t> indices = debug::indicesIn(options.element);
    return options.debug([&](debug::Debugger& debugger) {
        const model::Model& model = debugger.model();
        if (!model.recording.contents && model.capturedLaunches.empty())
            throw Error(options.file + " holds no contents; record with --contents");
        const model::ObjectId object = options.memory.objectIn(model);
        const debug::Cell cell = cellOf(debugger.subject(), object, options.memory.momentIn(model, object),
                                        indices, options.field);
        debug::Explained explained =
            debug::explain(debugger, cell, options.depth.value_or(options.asJson ? UINT64_MAX : depthOfText));
        explained.remark = trimmed(explained.remark + ' ' + options.memory.doubtIn(model, object));
        if (const model::Interpretation shown = interpretationOf(model, object, cell.moment);
            indices.size() > 1 && shown.shape.size() > 1 && model[object].kind != api::ObjectKind::Image &&
            debugger.subject().shapes.empty())
            explained.remark = trimmed(fmt::format("{} The buffer's shape, [{}], is a guess from a launch's "
                                                   "size; one index counts through all of it.",
                                                   explained.remark, data::formatShape(shown.shape, ", ")));
        fmt::print("{}", options.asJson ? report::dumped(jsonOf(model, explained)) : textOf(explained));
        return 0;
    });
}

const Subcommand explainCommand("explain", [](CLI::App& app) -> Subcommand::Action {
    app.description("Say which work-item and line wrote an element, and from what");
    const auto options = std::make_shared<ExplainOptions>();
    options->declare(app);
    options->memory.declare(app);
    app.add_option("--element", options->element,
                   "Its indices, slowest first as in NumPy, or one through the whole array")
        ->required()
        ->type_name("I[,J[,K]]");
    app.add_option("--field", options->field, "A struct's field or a vector's component, such as position.x")
        ->type_name("NAME");
    app.add_option("--depth", options->depth,
                   "How many writers to go back (default: 3, and with --json no limit)")
        ->type_name("N");
    return [options] { return explain(*options); };
});

} // namespace
} // namespace clscope::cli
