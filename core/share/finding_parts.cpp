#include "core/share/finding_parts.h"

#include "core/model/kept_launches.h"
#include "core/model/lifetimes.h"
#include "core/model/sites.h"

#include <fmt/core.h>

#include <set>

namespace clscope::share {
namespace {

using findings::Finding;
using model::CallId;
using model::Model;
using model::TimeRange;

constexpr std::size_t fewCalls = 16;

/// The calls that made the object, first launched it, and took and gave up references to it.
void addLifeOf(const Model& model, model::ObjectId object, std::set<CallId>& calls) {
    calls.insert(model[object].createdBy);
    const std::vector<model::ReferenceChange> changes = referenceHistory(model, object);
    for (std::size_t i = 0; i < changes.size(); ++i)
        if (i < fewCalls / 2 || i + fewCalls / 2 >= changes.size())
            calls.insert(changes[i].call);
    // A buffer may be named after the parameter that it was first launched as.
    if (object.index() >= model.firstLaunches.size() || !model.firstLaunches[object.index()])
        return;
    for (const model::CommandId id : model.commands.ids()) {
        if (model[id].launch == model.firstLaunches[object.index()]) {
            calls.insert(model[id].call);
            return;
        }
    }
}

/// From `margin` calls before the first to as many after the last.
TimeRange rangeAround(const Model& model, CallId first, CallId last, std::size_t margin) {
    const std::size_t after = last.index() + margin;
    return {first.index() <= margin ? 0 : model[CallId(first.index() - margin)].start,
            after + 1 >= model.calls.size() ? model::never
                                            : std::max(model.endOf(last), model.endOf(CallId(after)))};
}

std::size_t callsWithin(const Model& model, TimeRange range) {
    return (range.to == model::never ? model.calls.size() : model.callsBefore(range.to + 1)) -
           model.callsBefore(range.from);
}

/// `main` and the moments of `calls`, without cuts that would save only a few calls.
std::vector<TimeRange> rangesWith(const Model& model, TimeRange main, const std::set<CallId>& calls) {
    std::vector<TimeRange> all{main}, merged;
    for (const CallId call : calls)
        all.push_back(rangeAround(model, call, call, 0));
    std::ranges::sort(all, {}, &TimeRange::from);
    for (const TimeRange range : all) {
        if (merged.empty() || (merged.back().to < range.from - 1 &&
                               callsWithin(model, {merged.back().to, range.from}) > fewCalls))
            merged.push_back(range);
        merged.back().to = std::max(merged.back().to, range.to);
    }
    return merged;
}

std::string placeOfCall(const Model& model, CallId call) {
    if (!call)
        return {};
    const model::Frame* site = siteOf(model, call);
    return fmt::format("{} {} {}", model[call].signature().name, site ? site->file : "",
                       site ? model::placeOf(*site) : "");
}

std::set<std::string> relatedPlacesOf(const Model& model, const Finding& finding) {
    std::set<std::string> places;
    for (const findings::Related& related : finding.related)
        places.insert(placeOfCall(model, related.call) +
                      (related.kernelSite ? related.kernelSite->place() : ""));
    return places;
}

/// Objects have other numbers in a copy.
std::string withoutNumbers(std::string text) {
    std::erase_if(text, [](char letter) { return letter == ',' || (letter >= '0' && letter <= '9'); });
    return text;
}

bool hasLaunchsMemory(const Model& model, CallId call) {
    const model::CommandId command = call ? model.commandOf(call) : model::CommandId();
    const auto kept = command ? keptLaunchOf(model, command) : std::nullopt;
    return kept && kept->refusal.empty();
}

} // namespace

std::vector<std::vector<TimeRange>> rangesToTry(const Model& model, const Finding& finding) {
    if (!finding.call)
        return {{TimeRange()}};
    std::set<CallId> calls{finding.call};
    for (const findings::Related& related : finding.related)
        if (related.call)
            calls.insert(related.call);
    // A race needs all between its two commands, and an unwritten buffer all since its creation.
    std::set<std::pair<CallId, CallId>> spans{{finding.call, finding.call},
                                              {*calls.begin(), *calls.rbegin()}};
    for (const CallId call : calls)
        spans.insert(std::minmax(call, finding.call));
    if (finding.object) {
        spans.insert(std::minmax({*calls.begin(), model[finding.object].createdBy, finding.call}));
        addLifeOf(model, finding.object, calls);
    }

    std::map<std::size_t, std::vector<TimeRange>> bySize{{model.calls.size(), {TimeRange()}}};
    const auto consider = [&](CallId first, CallId last, std::size_t margin) {
        std::vector<TimeRange> ranges = rangesWith(model, rangeAround(model, first, last, margin), calls);
        std::size_t size = 0;
        for (const TimeRange range : ranges)
            size += callsWithin(model, range);
        bySize.try_emplace(size, std::move(ranges));
    };
    for (const auto& [first, last] : spans)
        consider(first, last, fewCalls);
    // Each try reads the whole file, so the steps grow.
    for (std::size_t margin = 4 * fewCalls; margin < model.calls.size(); margin *= margin < 1024 ? 4 : 16)
        consider(finding.call, finding.call, margin);

    std::vector<std::vector<TimeRange>> choices;
    choices.reserve(bySize.size());
    for (auto& [size, ranges] : bySize)
        choices.push_back(std::move(ranges));
    return choices;
}

std::string identityOf(const Model& model, const Finding& finding) {
    return fmt::format("{}\n{}\n{}\n{}", nameOf(finding.rule), placeOfCall(model, finding.call),
                       finding.kernel, finding.kernelSite ? finding.kernelSite->place() : "");
}

bool tellsTheSame(const Model& model, const Finding& finding, const Model& copy, const Finding& other) {
    if (finding.severity != other.severity || identityOf(model, finding) != identityOf(copy, other) ||
        relatedPlacesOf(model, finding) != relatedPlacesOf(copy, other) ||
        (hasLaunchsMemory(model, finding.call) && !hasLaunchsMemory(copy, other.call)))
        return false;
    // A sum over the run has other units and other words in a part of it.
    if (finding.tellsCount || finding.cost > 0 || !finding.call)
        return true;
    return model[finding.call].start == copy[other.call].start &&
           withoutNumbers(finding.message) == withoutNumbers(other.message);
}

} // namespace clscope::share
