#include "core/findings/endings.h"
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
    std::vector<ObjectId> held = commandBufferOf(model, object).kept;
    held.insert(held.end(), {model[object].parent, model[object].context});
    for (const ObjectId kept : held)
        if (kept && model[kept].state() == model::State::Lingering && keptAlive.insert(kept).second)
            addKeptAlive(model, kept, keptAlive);
}

bool madeInPython(const Model& model, CallId call) {
    const model::Frame* site = siteOf(model, call);
    return site && site->language == session::Language::Python;
}

/// The library that answers for what the call made. PyOpenCL is a binding, whose objects are the script's,
/// but it takes one reference too many to each object of a list that the driver fills.
std::string keeperOf(const Model& model, CallId call) {
    const bool makesList = model[call].function == Function::clCreateKernelsInProgram ||
                           model[call].function == Function::clCreateSubDevices;
    return makesList && model[call].stack &&
                   std::ranges::any_of(model[model[call].stack].frames, model::isPyOpenCl)
               ? "PyOpenCL"
               : libraryOf(model, call);
}

void describeLeak(const Model& model, const Leak& leak) {
    Finding& finding = *leak.finding;
    finding.tellsCount = true;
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
    if (const std::string library = keeperOf(model, finding.call); !library.empty())
        finding.advice =
            fmt::format("{0} made these for this line, and they piled up. Look for results that the "
                        "program keeps or never releases; if there are none, the leak is in {0}.",
                        library);
    else if (madeInPython(model, finding.call))
        finding.advice = "Something still referred to it when the interpreter ended, or the script left "
                         "through os._exit(). Drop the references, or call release() where the class has it.";
    else if (model[finding.call].role() == api::Role::Enqueue)
        finding.advice += " Pass NULL for the event where you don't need one.";
    if (const int status = exitStatusOf(model, model.processOf(finding.call)).value_or(0); status != 0)
        finding.advice +=
            fmt::format(" The program exited with status {}, which may have cut its clean-up short.", status);
}

/// The retains of one object that no release answers. References have no identity, so this pairs them as
/// programs mostly do: a release undoes the latest retain, and the last release undoes the creation unless it
/// is made in the same function as that retain.
std::vector<CallId> unmatchedRetains(const Model& model, ObjectId object,
                                     const std::vector<CallId>& changes) {
    const auto functionAt = [&](CallId call) {
        const model::Frame* site = ownFrameOf(model, call);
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

/// org.jocl takes an event for every non-blocking transfer, and releases it on a thread that the exit cuts
/// short.
bool isJoclsOwn(const Model& model, ObjectId id, const std::set<ObjectId>& releasedByBinding) {
    const model::Call& call = model[model[id].createdBy];
    const api::CommandKind kind = call.signature().effect.command;
    return model[id].references == 1 && !call.blocking && !releasedByBinding.contains(id) &&
           (kind == api::CommandKind::Read || kind == api::CommandKind::Write) && call.stack &&
           std::ranges::any_of(model[call.stack].frames, [](const model::Frame& frame) {
               return frame.function.starts_with("org.jocl.");
           });
}

/// Whether the objects that one site never released kept on coming until the end of the run, rather than
/// being made once and kept. Different programs, or kernels, are each made once.
bool pileUp(Inspection& inspection, const std::vector<ObjectId>& objects) {
    constexpr std::size_t few = 10, many = 50;
    const Model& model = inspection.model;
    const ObjectKind kind = model[objects.front()].kind;
    std::map<std::pair<const void*, std::uint64_t>, std::size_t> alike;
    std::set<std::ptrdiff_t> rounds;
    std::size_t mostAlike = 0;
    const std::vector<CallId>& waits = inspection.hostWaits()[model.processOf(objects.front()).index()];
    for (const ObjectId id : objects) {
        const ObjectId program = kind == ObjectKind::Kernel ? model[id].parent : id;
        const std::string* source = programOf(model, program).source;
        const std::uint64_t variant = kind == ObjectKind::Kernel    ? model[id].details
                                      : kind == ObjectKind::Program ? (source ? 0 : id.index())
                                                                    : model[id].size;
        mostAlike = std::max(mostAlike, ++alike[{source, variant}]);
        rounds.insert(std::ranges::lower_bound(waits, model[id].createdBy) - waits.begin());
    }
    // The calls of a skipped part can't be counted, so there time has to tell how far the run had got.
    const auto progressAt = [&](CallId call) {
        return model.skips.empty() ? call.index() : model[call].start;
    };
    const std::int64_t first = progressAt(model[objects.front()].createdBy),
                       last = progressAt(model[objects.back()].createdBy);
    const std::int64_t end = !model.skips.empty()     ? model.end
                             : model.commands.empty() ? last
                                                      : progressAt(model.commands.back().call);
    const bool untilTheEnd = 3 * (end - last) <= last - first;
    if (kind == ObjectKind::Event)
        return objects.size() >= few;
    return untilTheEnd &&
           (mostAlike >= many || (rounds.size() >= few && (api::isMemory(kind) || mostAlike >= few)));
}

void reportKeptByLibrary(Inspection& inspection, const std::string& library, std::vector<ObjectId>& objects) {
    const Model& model = inspection.model;
    std::ranges::sort(objects);
    std::map<ObjectKind, std::uint64_t> counts;
    std::uint64_t bytes = 0;
    for (const ObjectId id : objects) {
        ++counts[model[id].kind];
        bytes += model[id].ownsMemory() ? model[id].size : 0;
    }
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [kind, count] : counts)
        parts.push_back(counted(count, kind == ObjectKind::Svm ? "SVM allocation" : api::kindName(kind)));
    Finding& finding =
        *inspection.addAcrossSites(Rule::Leak, Severity::Note, model[objects.front()].createdBy, library);
    finding.count = objects.size();
    finding.tellsCount = true;
    finding.object = objects.front();
    finding.message =
        fmt::format("{} kept {} until the end: {}{}.", library, counted(objects.size(), "object"),
                    listed(parts, parts.size()), bytes > 0 ? ", with " + formatBytes(bytes) : "");
    finding.advice =
        "Libraries keep what they may need again, and the system takes it back at the exit. These did "
        "not pile up, so there is nothing to do.";
}

std::map<Site, std::vector<ObjectId>> heldAtTheEnd(Inspection& inspection) {
    const Model& model = inspection.model;
    std::set<ObjectId> releasedByBinding;
    if (model.threads.size() > 1 && model[ObjectKind::Event].alive.current() > 0)
        for (const CallId id : model.calls.ids())
            if (model[id].function == Function::clReleaseEvent && isBindingsOwn(model, id))
                releasedByBinding.insert(model[id].subject);
    std::map<Site, std::vector<ObjectId>> held;
    for (const ObjectId id : model.objects.ids())
        if (const model::Object& object = model[id];
            object.origin == model::Origin::Created && object.state() == model::State::Held &&
            inspection.ranToItsEnd(model.processOf(id)) && !isJoclsOwn(model, id, releasedByBinding))
            held[inspection.siteOf(object.createdBy)].push_back(id);
    return held;
}

} // namespace

void findLeaks(Inspection& inspection) {
    const Model& model = inspection.model;
    if (std::ranges::none_of(model.processes.ids(), [&](ProcessId id) { return inspection.ranToItsEnd(id); }))
        return;
    std::map<std::string, std::vector<ObjectId>> keptByLibrary;
    std::vector<ObjectId> lost;
    for (const auto& [site, objects] : heldAtTheEnd(inspection)) {
        const std::string library = keeperOf(model, model[objects.front()].createdBy);
        std::vector<ObjectId>& list =
            library.empty() || pileUp(inspection, objects) ? lost : keptByLibrary[library];
        list.insert(list.end(), objects.begin(), objects.end());
    }
    for (auto& [library, objects] : keptByLibrary)
        reportKeptByLibrary(inspection, library, objects);

    std::map<Site, Leak> leaks;
    std::ranges::sort(lost);
    for (const ObjectId id : lost) {
        Leak& leak = leaks[inspection.siteOf(model[id].createdBy)];
        if (leak.finding) {
            ++leak.finding->count;
        } else {
            leak.finding = inspection.add(Rule::Leak, Severity::Warning, model[id].createdBy);
            leak.finding->object = id;
        }
        leak.bytes += model[id].size;
        addKeptAlive(model, id, leak.keptAlive);
    }
    for (const auto& [site, leak] : leaks)
        describeLeak(model, leak);
    if (!leaks.empty())
        relateRetains(inspection, leaks);
}

} // namespace clscope::findings
