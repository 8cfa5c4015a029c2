#include "core/export/export.h"
#include "app/cli/subcommand.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/model/loader.h"

#include <fmt/format.h>

namespace clscope::cli {
namespace {

struct ExportOptions {
    std::string file;
    std::string format;
    std::string output;
};

int exportSession(const ExportOptions& options) {
    std::error_code missing;
    if (std::filesystem::equivalent(options.file, options.output, missing))
        throw Error(fmt::format("-o {} is the session itself; choose another name", options.output));
    const auto* info = std::ranges::find(exports::formats, options.format, &exports::FormatInfo::name);
    requireKindOrNothing(options.output, fmt::format("an export of the format {}", info->name),
                         info->signature);
    const model::Model model = model::load(options.file);
    if (model.truncated)
        fmt::print(stderr, "clscope: exporting the good part of {}: {}\n", options.file, model.damage);
    exports::write(model, findings::analyze(model), info->format, options.output);
    return 0;
}

const Subcommand exportCommand("export", [](CLI::App& app) -> Subcommand::Action {
    std::vector<std::string> names;
    names.reserve(exports::formats.size());
    for (const exports::FormatInfo& info : exports::formats)
        names.emplace_back(info.name);
    const auto options = std::make_shared<ExportOptions>();
    app.description("Write a session as a Perfetto trace, an SQLite database, CSV tables or an HTML report");
    app.add_option("FILE", options->file, "The session")->required();
    app.add_option("--format", options->format, "What to write")
        ->required()
        ->transform(CLI::IsMember(names, CLI::ignore_case));
    app.add_option("-o,--output", options->output, "The file to write; for csv, a folder")
        ->required()
        ->type_name("PATH");
    return [options] { return exportSession(*options); };
});

} // namespace
} // namespace clscope::cli
