#include "core/api/build_log.h"
#include "core/api/build_options.h"
#include "core/findings/inspection.h"
#include "core/findings/launch_facts.h"
#include "core/model/sites.h"

#include <future>
#include <set>

namespace clscope::findings {
namespace {

struct ReviewedBuild {
    ObjectId program;
    const model::Build* build = nullptr;
    std::shared_ptr<const twin::Review> review;
};

/// A library's source is not the user's to change, and the lab shows the driver's log itself.
bool isWorthAReview(const Model& model, const model::Build& build) {
    const model::Frame* site = siteOf(model, build.call);
    return !build.failed && model[build.call].returned && !model[build.call].failed() &&
           std::ranges::count(api::optionWords(build.options), "-w") == 0 &&
           kernelLibraryOf(model, build.call).empty() &&
           !(site && site->language == session::Language::Label);
}

/// The first of each source and its options.
std::vector<ReviewedBuild> buildsToReview(const Model& model) {
    std::vector<ReviewedBuild> builds;
    std::set<std::pair<const std::string*, std::string_view>> seen;
    for (const ObjectId id : model.objects.ids()) {
        if (model[id].kind != ObjectKind::Program || !programOf(model, id).source)
            continue;
        for (const model::Build& build : programOf(model, id).builds)
            if (isWorthAReview(model, build) &&
                seen.emplace(programOf(model, id).source, build.options).second)
                builds.push_back({id, &build});
    }
    return builds;
}

/// Clang's, and the driver's on other lines. A driver that finds a build in its cache has none.
std::vector<twin::Warning> warningsOf(const Model& model, const ReviewedBuild& each) {
    std::vector<twin::Warning> warnings = each.review ? each.review->warnings : std::vector<twin::Warning>();
    const std::size_t ofClang = warnings.size();
    for (const api::Diagnostic& said : api::parseBuildLog(each.build->log)) {
        const auto number = static_cast<std::uint32_t>(said.line);
        const auto isOnThatLine = [&](const twin::Warning& known) { return known.line.inProgram == number; };
        if (said.severity == api::Diagnostic::Severity::Warning && said.line > 0 && said.inProgramSource() &&
            std::ranges::none_of(warnings | std::views::take(ofClang), isOnThatLine))
            warnings.push_back(
                {{.number = number,
                  .inProgram = number,
                  .text = std::string(lineOf(*programOf(model, each.program).source, said.line))},
                 said.message});
    }
    return warnings;
}

void reportWarnings(Inspection& inspection, const ReviewedBuild& each, std::set<std::string>& told) {
    constexpr std::size_t mostRelated = 24;
    const Model& model = inspection.model;
    std::map<std::string, Finding*> byMessage;
    for (const twin::Warning& warning : warningsOf(model, each)) {
        // A line that is built with several options is told once.
        if (!told.insert(fmt::format("{}:{}:{}\n{}", warning.line.file, warning.line.number,
                                     warning.line.text, warning.message))
                 .second)
            continue;
        const KernelSite site{.program = each.program, .line = warning.line};
        Finding*& finding = byMessage[warning.message];
        if (finding) {
            ++finding->count;
            if (finding->related.size() < mostRelated)
                finding->related.push_back({"also here", finding->call, site});
            continue;
        }
        finding = inspection.addAcrossSites(Rule::CompilerWarning, Severity::Note, each.build->call,
                                            fmt::format("warning {}", told.size()));
        finding->message = fmt::format("The compiler warns about {}: {}{}", nameOf(model, each.program),
                                       warning.message, warning.message.ends_with('?') ? "" : ".");
        finding->advice =
            "Most programs never print the log of a build that succeeds. Correct the line, or build with -w.";
        finding->kernelSite = site;
    }
}

} // namespace

void findCompilerWarnings(Inspection& inspection) {
    constexpr std::size_t mostReviewed = 32;
    const Model& model = inspection.model;
    if (model[ObjectKind::Program].created == 0)
        return;
    std::vector<ReviewedBuild> builds = buildsToReview(model);
    const std::size_t reviewed = std::min(builds.size(), mostReviewed);
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t i = next++; i < reviewed; i = next++) {
            const std::vector<ObjectId>& devices = contextOf(model, model[builds[i].program].context).devices;
            builds[i].review = reviewBuild(model, builds[i].program, *builds[i].build,
                                           devices.empty() ? ObjectId() : devices.front());
        }
    };
    std::vector<std::future<void>> others(
        std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, std::max<std::size_t>(reviewed, 1)) -
        1);
    for (std::future<void>& other : others)
        other = std::async(std::launch::async, work);
    work();
    for (std::future<void>& other : others)
        other.get();

    std::set<std::string> told;
    Gap gap{"warnings-not-read", 0, {}, {Rule::CompilerWarning}};
    for (const ReviewedBuild& each : builds) {
        reportWarnings(inspection, each, told);
        if ((each.review && each.review->problem.empty()) || gap.count++ > 0)
            continue;
        gap.call = each.build->call;
        gap.message =
            each.review ? each.review->problem : fmt::format("clscope reads only the first {}", mostReviewed);
    }
    if (gap.count > 0) {
        gap.message = fmt::format("Of {}, only the warnings in the driver's log are shown: {}.",
                                  counted(gap.count, "build"), gap.message);
        inspection.addGap(std::move(gap));
    }
}

} // namespace clscope::findings
