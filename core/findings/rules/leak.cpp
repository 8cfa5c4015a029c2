#include "core/findings/inspection.h"
#include "core/model/sites.h"

#include <set>

namespace clscope::findings {
namespace {

/// The objects of one site that were still held at the end.
struct Leak {
    Finding* finding = nullptr;
    std::uint64_t bytes = 0;
    std::set<ObjectId> keptAlive;
};

/// Adds what the program did release, and only this object's leak keeps from being destroyed.
void addKeptAlive(const Model& model, ObjectId object, std::set<ObjectId>& keptAlive) {
    for (const ObjectId kept : {model[object].parent, model[object].context})
        if (kept && model[kept].state() == model::State::Lingering && keptAlive.insert(kept).second)
            addKeptAlive(model, kept, keptAlive);
}

bool madeInPython(const Model& model, CallId call) {
    const model::Frame* site = siteOf(model, call);
    return site && site->language == session::Language::Python;
}

void describeLeak(const Model& model, const Leak& leak) {
    Finding& finding = *leak.finding;
    const bool one = finding.count == 1;
    const ObjectKind kind = model[finding.object].kind;
    std::vector<ObjectId> kept(leak.keptAlive.begin(), leak.keptAlive.end());
    std::ranges::stable_sort(kept, std::greater(),
                             [&](ObjectId id) { return std::pair(model[id].size, model[id].kind); });
    std::vector<std::string> names;
    names.reserve(kept.size());
    for (const ObjectId id : kept)
        names.push_back(nameOf(model, id));

    const std::string what =
        one ? capitalized(nameOf(model, finding.object))
            : counted(finding.count, nounOf(model, finding.object)) +
                  (leak.bytes > 0 ? fmt::format(" ({} in all)", formatBytes(leak.bytes)) : "");
    finding.message = fmt::format(
        "{} {} never {}{}.", what, one ? "was" : "were", kind == ObjectKind::Svm ? "freed" : "released",
        kept.empty() ? "" : fmt::format(", and {} {} alive", one ? "keeps" : "keep", listed(names, 3)));
    finding.advice =
        fmt::format("Call {} when you are done with {}.", releaseFunctionOf(kind), one ? "it" : "each");
    if (madeInPython(model, finding.call))
        finding.advice = "Something still referred to it when the interpreter ended, or the script left "
                         "through os._exit(). Drop the references, or call release() where the class has it.";
    else if (model[finding.call].role() == api::Role::Enqueue)
        finding.advice += " Pass NULL for the event where you don't need one.";
}

/// The retains of one object that no release answers. References have no identity, so this pairs them as
/// programs mostly do: a release undoes the latest retain, and the last release undoes the creation unless it
/// is made in the same function as that retain.
std::vector<CallId> unmatchedRetains(const Model& model, ObjectId object,
                                     const std::vector<CallId>& changes) {
    const auto functionAt = [&](CallId call) {
        const model::Frame* site = siteOf(model, call);
        return site ? site->function : "";
    };
    const auto releases = [&](CallId call) { return model[call].role() == api::Role::Release; };
    const auto lastRelease = std::find_if(changes.rbegin(), changes.rend(), releases);
    std::vector<CallId> retains;
    for (const CallId call : changes) {
        if (!releases(call))
            retains.push_back(call);
        else if (!retains.empty() &&
                 (call != *lastRelease || (functionAt(call) == functionAt(retains.back()) &&
                                           functionAt(call) != functionAt(model[object].createdBy))))
            retains.pop_back();
    }
    return retains;
}

/// PyOpenCL retains queues and contexts on its own behalf, and its SVM pool does not release them all.
bool lostByPyOpenCl(const Model& model, const Finding& leak, const std::vector<CallId>& retains) {
    const model::Object& object = model[leak.object];
    return leak.count == 1 && (object.kind == ObjectKind::Queue || object.kind == ObjectKind::Context) &&
           std::ssize(retains) >= object.references &&
           std::ranges::all_of(retains, [&](CallId retain) { return madeInPython(model, retain); });
}

void relateRetains(Inspection& inspection, const std::map<Site, Leak>& leaks) {
    constexpr std::size_t maxRelated = 4;
    const Model& model = inspection.model;
    std::vector<bool> wanted(model.objects.size());
    for (const auto& [site, leak] : leaks)
        wanted[leak.finding->object.index()] = true;
    std::map<ObjectId, std::vector<CallId>> changes;
    for (const CallId id : model.calls.ids()) {
        const model::Call& call = model[id];
        if (call.subject && wanted[call.subject.index()] && !call.failed() &&
            (call.role() == api::Role::Retain || call.role() == api::Role::Release))
            changes[call.subject].push_back(id);
    }
    for (const auto& [site, leak] : leaks) {
        Finding& finding = *leak.finding;
        std::set<Site> seen;
        const std::vector<CallId> retains = unmatchedRetains(model, finding.object, changes[finding.object]);
        for (const CallId retain : retains)
            if (seen.insert(inspection.siteOf(retain)).second && seen.size() <= maxRelated)
                finding.related.push_back({"retained here, with no matching release", retain});
        if (lostByPyOpenCl(model, finding, retains)) {
            finding.severity = Severity::Note;
            finding.advice = "PyOpenCL took these references for itself, so the script can't release them. "
                             "It matters only where many such objects are made.";
        } else if (!retains.empty()) {
            finding.advice += " Each retain needs a release of its own.";
        }
    }
}

} // namespace

void findLeaks(Inspection& inspection) {
    const Model& model = inspection.model;
    if (std::ranges::none_of(model.processes.ids(), [&](ProcessId id) { return inspection.ranToItsEnd(id); }))
        return;
    std::map<Site, Leak> leaks;
    for (const ObjectId id : model.objects.ids()) {
        const model::Object& object = model[id];
        if (object.origin != model::Origin::Created || object.state() != model::State::Held ||
            !inspection.ranToItsEnd(model.processOf(id)))
            continue;
        Leak& leak = leaks[inspection.siteOf(object.createdBy)];
        if (Finding* finding = inspection.add(Rule::Leak, Severity::Warning, object.createdBy)) {
            finding->object = id;
            leak.finding = finding;
        }
        leak.bytes += object.size;
        addKeptAlive(model, id, leak.keptAlive);
    }
    for (const auto& [site, leak] : leaks)
        describeLeak(model, leak);
    if (!leaks.empty())
        relateRetains(inspection, leaks);
}

} // namespace clscope::findings
