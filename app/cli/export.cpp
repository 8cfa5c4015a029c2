#include "core/export/export.h"
#include "app/cli/scope_options.h"
#include "app/cli/subcommand.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/words.h"
#include "core/findings/coverage.h"
#include "core/findings/set_coverage.h"
#include "core/model/loader.h"

#include <fmt/format.h>
#include <fstream>

namespace clscope::cli {
namespace {

struct ExportOptions {
    std::vector<std::string> files;
    std::string format;
    std::string output;
    std::string cost;
    ScopeOptions scope;
};

/// Folded stacks begin with no fixed text, so an earlier export is told by the number that ends its first
/// line.
bool holdsFoldedStacks(const std::string& path) {
    if (std::error_code missing; !std::filesystem::is_regular_file(path, missing))
        return false;
    std::string line;
    std::getline(std::ifstream(path), line);
    const std::size_t last = line.find_last_not_of("0123456789");
    return last != std::string::npos && last + 1 < line.size() && line[last] == ' ';
}

/// Not every format has a place for these, or one that its readers look at.
void sayCaveats(const std::string& file, const model::Model& model) {
    if (model.truncated)
        fmt::print(stderr, "clscope: exporting the good part of {}: {}\n", file, model.damage);
    if (const std::string headline = findings::coverageOf(model).headline; !headline.empty())
        fmt::print(stderr, "{}", printable(fmt::format("clscope: {}: {}\n", file, headline)));
}

int exportSession(const ExportOptions& options) {
    std::error_code missing;
    for (const std::string& file : options.files)
        if (std::filesystem::equivalent(file, options.output, missing))
            throw Error(fmt::format("-o {} is the session itself; choose another name", options.output));
    if (!options.cost.empty() && options.format != "folded")
        throw Error("--cost is for --format folded");
    const auto* info = std::ranges::find(exports::formats, options.format, &exports::FormatInfo::name);
    if (info->format != exports::Format::Folded || !holdsFoldedStacks(options.output))
        requireKindOrNothing(options.output, fmt::format("an export of the format {}", info->name),
                             info->signature);

    exports::Extent extent{options.scope.range, options.scope.filter};
    if (!options.cost.empty())
        extent.cost = std::ranges::find(query::costs, options.cost, &query::CostInfo::key)->cost;
    extent.allowed = std::filesystem::perms::all;
    for (const std::string& file : options.files)
        extent.allowed &= permissionsOf(file);
    if (options.files.size() == 1) {
        const model::Model model = model::load(options.files.front());
        sayCaveats(options.files.front(), model);
        exports::write(model, findings::analyze(model), info->format, options.output, {}, extent);
    } else {
        model::SessionSet set = model::sessionSetOf(options.files);
        exports::writeAll(
            set, info->format, options.output, extent,
            [](const model::Member& member, const model::Model& model) { sayCaveats(member.file, model); });
        for (const findings::Gap& gap : findings::gapsOf(set))
            fmt::print(stderr, "clscope: {}\n", printable(gap.message));
    }
    if (info->format == exports::Format::Folded && std::filesystem::file_size(options.output, missing) == 0)
        fmt::print(stderr, "clscope: nothing has that cost, so {} is empty; --cost chooses another\n",
                   options.output);
    return 0;
}

const Subcommand exportCommand("export", [](CLI::App& app) -> Subcommand::Action {
    std::vector<std::string> names;
    names.reserve(exports::formats.size());
    for (const exports::FormatInfo& info : exports::formats)
        names.emplace_back(info.name);
    const auto options = std::make_shared<ExportOptions>();
    app.description("Write a session as a Perfetto trace, an SQLite database, CSV tables, an HTML report or "
                    "folded stacks");
    app.add_option("FILE", options->files, "The session, or those of several MPI ranks")->required();
    app.add_option("--format", options->format, "What to write")
        ->required()
        ->transform(CLI::IsMember(names, CLI::ignore_case));
    app.add_option("-o,--output", options->output, "The file to write; for csv, a folder")
        ->required()
        ->type_name("PATH");
    std::vector<std::string> costs;
    std::ranges::transform(query::costs, std::back_inserter(costs),
                           [](const query::CostInfo& cost) { return std::string(cost.key); });
    app.add_option("--cost", options->cost, "What folded stacks count; by default, device time")
        ->transform(CLI::IsMember(costs, CLI::ignore_case));
    options->scope.declare(app);
    return [options] { return exportSession(*options); };
});

} // namespace
} // namespace clscope::cli
