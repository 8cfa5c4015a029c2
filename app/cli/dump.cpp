#include "app/cli/subcommand.h"
#include "core/api/names.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/words.h"
#include "core/data/formats.h"
#include "core/model/describe.h"
#include "core/model/held_bytes.h"
#include "core/model/launch_numbers.h"
#include "core/model/loader.h"

#include <fmt/format.h>

namespace clscope::cli {
namespace {

struct DumpOptions {
    std::string file;
    api::ObjectKind kind{};
    std::uint32_t number = 0;
    std::string afterLaunch;
    std::string beforeLaunch;
    std::string output;
};

model::ObjectId chosenObject(const model::Model& model, const DumpOptions& options) {
    const auto objects = model.objects.ids();
    const auto object = std::ranges::find_if(objects, [&](model::ObjectId id) {
        return model[id].kind == options.kind && model[id].number == options.number;
    });
    if (object == objects.end())
        throw Error(fmt::format("the session has no {} {}", api::kindName(options.kind), options.number));
    return *object;
}

model::Moment chosenMoment(const model::Model& model, const DumpOptions& options, model::ObjectId object) {
    if (!options.afterLaunch.empty())
        return {launchNamed(model, options.afterLaunch), true};
    if (!options.beforeLaunch.empty())
        return {launchNamed(model, options.beforeLaunch), false};
    if (const std::optional<model::Moment> last = lastMeasuredMoment(model, object))
        return *last;
    throw Error(
        fmt::format("the session has no measured command that wrote {} or gave it to a kernel, so its "
                    "contents were not recorded",
                    nameOf(model, object)));
}

int dump(const DumpOptions& options) {
    requireKindOrNothing(options.output, "a NumPy array", "\x93NUMPY");
    const model::Model model = model::load(options.file);
    if (!model.recording.contents)
        throw Error(options.file + " holds no contents; record with --contents");
    const model::ObjectId object = chosenObject(model, options);
    const model::Moment moment = chosenMoment(model, options, object);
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
    if (const std::string doubt = whyMayHaveChanged(model, object, moment);
        options.afterLaunch.empty() && options.beforeLaunch.empty() && !doubt.empty())
        fmt::print("{}\n", printable(fmt::format("This is what it held {}: {}.",
                                                 describeMoment(model, moment), doubt)));
    return 0;
}

const Subcommand dumpCommand("dump", [](CLI::App& app) -> Subcommand::Action {
    app.description("Write what a buffer held as a NumPy array, from a session with --contents");
    const auto options = std::make_shared<DumpOptions>();
    app.add_option("FILE", options->file, "The session")->required();
    const auto addKind = [&](const char* flag, api::ObjectKind kind, const char* description) {
        const auto choose = [options, kind](std::uint32_t number) {
            options->kind = kind;
            options->number = number;
        };
        return app.add_option_function<std::uint32_t>(flag, choose, description)->type_name("N");
    };
    CLI::Option* buffer =
        addKind("--buffer", api::ObjectKind::Buffer, "The buffer's number, as reports give it");
    CLI::Option* image =
        addKind("--image", api::ObjectKind::Image, "The same for an image")->excludes(buffer);
    addKind("--svm", api::ObjectKind::Svm, "The same for an SVM allocation")
        ->excludes(buffer)
        ->excludes(image);
    CLI::Option* after = app.add_option("--after-launch", options->afterLaunch,
                                        "As this launch left it (default: as last written)")
                             ->type_name("KERNEL[:NTH]");
    app.add_option("--before-launch", options->beforeLaunch, "As this launch found it")
        ->type_name("KERNEL[:NTH]")
        ->excludes(after);
    app.add_option("-o,--output", options->output, "The .npy file to write")->required()->type_name("FILE");
    return [options] {
        if (options->kind == api::ObjectKind())
            throw Error("say what to write, with --buffer, --image or --svm");
        return dump(*options);
    };
});

} // namespace
} // namespace clscope::cli
