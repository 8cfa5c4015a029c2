#include "app/cli/subcommand.h"
#include "core/base/error.h"
#include "core/base/words.h"
#include "core/findings/keys.h"
#include "core/findings/wording.h"
#include "core/model/loader.h"
#include "core/model/marks.h"
#include "core/query/scope.h"
#include "core/record/session_claim.h"
#include "core/report/attachments.h"
#include "core/share/host_source.h"
#include "core/share/save.h"

#include <fmt/format.h>
#include <utility>

namespace clscope::cli {
namespace {

struct ShareOptions {
    std::string file;
    std::string output;
    std::string range;
    std::optional<std::string> finding;
    std::vector<std::string> notes;
    std::vector<std::string> without;
    std::string shown;
    bool addsSource = false;
};

session::Part partNamed(std::string_view key) {
    return *std::ranges::find(session::allParts, key, report::keyOf);
}

/// "N" or "RULE[:NTH]", counted from 1 in the order in which `report` prints them.
findings::Finding findingNamed(const model::Model& model, const std::string& text) {
    std::vector<findings::Finding> all = findings::analyze(model).findings;
    std::ranges::stable_partition(all, std::logical_not(), &findings::Finding::isProbe);
    const std::size_t colon = text.find(':');
    const std::string rule = parseCount(text) ? "" : text.substr(0, colon);
    std::uint64_t nth = rule.empty()         ? parseCount(text).value_or(0)
                        : colon == text.npos ? 1
                                             : parseCount(text.substr(colon + 1)).value_or(0);
    std::vector<std::string> choices;
    for (const findings::Finding& finding : all) {
        if ((rule.empty() || nameOf(finding.rule) == rule) && nth-- == 1)
            return finding;
        choices.push_back(fmt::format("{} ({})", choices.size() + 1, nameOf(finding.rule)));
    }
    throw Error(fmt::format("--finding {}: the session has {}", text,
                            all.empty() ? "no findings" : "only " + findings::listed(choices, 12)));
}

share::Request requestOf(const model::Model& model, const ShareOptions& options) {
    share::Request request{options.file, options.output, {}, model.attachments};
    model::Topic topic;
    if (options.finding) {
        const findings::Finding finding = findingNamed(model, *options.finding);
        topic = keyOf(finding);
        request.extent = finding;
    } else if (!options.range.empty()) {
        request.extent = query::Scope(model, query::parseRange(options.range)).range;
    }
    if (options.addsSource) {
        share::HostSource source = share::gatherHostSource(model);
        for (const std::string& omission : source.omissions)
            fmt::print(stderr, "clscope: {}, so it is left out\n", printable(omission));
        if (source.files.empty() && source.omissions.empty())
            fmt::print(stderr, "clscope: no call has a source line to add; build the program with -g\n");
        request.attachments.source = std::move(source.files);
    }
    for (const std::string& key : options.without)
        removePart(request.attachments, partNamed(key));
    for (const std::string& note : options.notes)
        if (!trimmed(note).empty())
            request.attachments.notes.push_back({topic, validUtf8(note)});
    return request;
}

/// It is read back, so that this tells what the file has and not what it was meant to have.
std::string describeCopy(const model::Model& copy, std::uint64_t wholeCalls, const share::Saved& saved,
                         const std::string& file) {
    const std::string carried = report::describeAttachments(copy.attachments);
    std::string text = fmt::format(
        "Saved {} ({}), with {} {}.\nIt carries {}.\n", file, formatBytes(std::filesystem::file_size(file)),
        saved.calls == wholeCalls ? "all" : formatCount(saved.calls) + " of", counted(wholeCalls, "call"),
        carried.empty() ? "no names, notes, bookmarks, output or host source" : carried);
    for (const auto& [source, lines] : copy.attachments.source)
        text += fmt::format("  {} of {}\n", counted(lines.size(), "line"), source);
    if (saved.lostNotes > 0)
        text += fmt::format("Notes and bookmarks on what was cut are left out: {}.\n", saved.lostNotes);
    return text + report::describeWhatIsAlwaysHeld(report::holdsContents(copy)) + '\n';
}

int shareSession(const ShareOptions& options) {
    if (options.output.empty() && options.shown.empty())
        throw Error("share needs -o FILE to write a copy, or --show PART to print what one would carry");
    if (!options.output.empty())
        record::requireSessionOrNothing(options.output);
    model::Model model = model::load(options.file);
    const share::Request request = requestOf(model, options);
    if (!options.shown.empty()) {
        fmt::print("{}", printable(report::listingOf(model, request.attachments, partNamed(options.shown))));
        return 0;
    }
    if (model.truncated)
        fmt::print(stderr, "clscope: only the good part of {} is copied: {}\n", printable(options.file),
                   model.damage);
    const share::Saved saved = share::save(model, request).value_or(share::Saved());
    const std::uint64_t wholeCalls = std::exchange(model, {}).callCount;
    fmt::print("{}", printable(describeCopy(model::load(options.output), wholeCalls, saved, options.output)));
    return 0;
}

const Subcommand shareCommand("share", [](CLI::App& app) -> Subcommand::Action {
    app.description(
        "Copy a session for a colleague: with notes and source, or trimmed to a range or a finding");
    const auto options = std::make_shared<ShareOptions>();
    std::vector<std::string> parts(session::allParts.size());
    std::ranges::transform(session::allParts, parts.begin(), report::keyOf);
    app.add_option("FILE", options->file, "The session")->required();
    CLI::Option* output =
        app.add_option("-o,--output", options->output, "The copy to write; untrimmed, it may be FILE itself")
            ->type_name("FILE");
    CLI::Option* range =
        app.add_option("--range", options->range,
                       "Keep only this time, in seconds from the start; either end may be left out")
            ->type_name("FROM..TO");
    CLI::Option* finding =
        app.add_option("--finding", options->finding,
                       "Keep only what this finding needs, counted from 1 as report lists them")
            ->type_name("N|RULE[:NTH]")
            ->excludes(range);
    app.add_flag("--add-source", options->addsSource, "Add the lines of host code around each call's stack");
    app.add_option("--note", options->notes, "Add a note on the session, or with --finding on that")
        ->allow_extra_args(false)
        ->type_name("TEXT");
    app.add_option("--without", options->without, "Leave out these of the parts that FILE carries")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember(parts));
    app.add_option("--show", options->shown,
                   "Print this part as a whole copy would carry it, and write nothing")
        ->check(CLI::IsMember(parts))
        ->excludes(output, range, finding);
    return [options] { return shareSession(*options); };
});

} // namespace
} // namespace clscope::cli
