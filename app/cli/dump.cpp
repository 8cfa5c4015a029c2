#include "app/cli/subcommand.h"
#include "core/api/names.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/words.h"
#include "core/data/formats.h"
#include "core/model/describe.h"
#include "core/model/launch_numbers.h"
#include "core/model/loader.h"
#include "core/model/versions.h"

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

model::VersionId chosenVersion(const model::Model& model, const DumpOptions& options) {
    const auto objects = model.objects.ids();
    const auto object = std::ranges::find_if(objects, [&](model::ObjectId id) {
        return model[id].kind == options.kind && model[id].number == options.number;
    });
    if (object == objects.end())
        throw Error(fmt::format("the session has no {} {}", api::kindName(options.kind), options.number));
    const auto history = historyOf(model, *object);
    if (history.empty())
        throw Error(
            fmt::format("no command wrote {} and no kernel was given it, so its contents were not recorded",
                        nameOf(model, *object)));
    const model::VersionId version =
        !options.afterLaunch.empty() ? versionAfter(model, launchNamed(model, options.afterLaunch), *object)
        : !options.beforeLaunch.empty()
            ? versionBefore(model, launchNamed(model, options.beforeLaunch), *object)
            : history.back();
    if (!version)
        throw Error(fmt::format("{} had not been used by then", nameOf(model, *object)));
    return version;
}

int dump(const DumpOptions& options) {
    requireKindOrNothing(options.output, "a NumPy array", "\x93NUMPY");
    const model::Model model = model::load(options.file);
    if (!model.recording.contents)
        throw Error(options.file + " holds no contents; record with --contents");
    const model::VersionId version = chosenVersion(model, options);
    const model::Interpretation shown = interpretationOf(model, version);
    const data::Array array = shown.arrayOf(readVersion(model, version));
    writeFile(options.output,
              shown.type.isStruct() ? data::encodeNpy(array, shown.type.layout) : data::encodeNpy(array));
    fmt::print("{}\n", printable(fmt::format("{}: {}[{}] of {}", options.output, shown.type.name(),
                                             data::formatShape(shown.shape, ", "),
                                             nameOf(model, model[version].object))));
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
