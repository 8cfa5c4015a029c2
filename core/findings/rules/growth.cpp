#include "core/findings/inspection.h"

namespace clscope::findings {
namespace {

constexpr std::size_t minRises = 10;
constexpr std::int64_t objectLimit = 1000, byteLimit = 64 << 20;

/// A change to what one site holds. It happened in the round that ends with host wait number `round`.
struct Change {
    std::uint32_t round = 0;
    std::int32_t objects = 0;
    std::int64_t bytes = 0;
};

struct Population {
    ObjectId first;
    ObjectId last;
    std::vector<Change> changes;
};

/// The course of a site's objects or bytes, as seen at each host wait.
struct Rise {
    std::int64_t now = 0;
    std::int64_t peak = 0;
    std::size_t highs = 0; ///< Waits at which it was higher than ever before.
    std::uint32_t firstHigh = 0;
    std::uint32_t lastHigh = 0;
    std::uint32_t heldUntil = 0;       ///< The last round in which it was at least half of its peak.
    std::size_t creatingSinceHigh = 0; ///< Later rounds in which the site still created objects.

    void step(std::uint32_t round, std::int64_t change, bool created) {
        if (now * 2 >= peak)
            heldUntil = round;
        now += change;
        creatingSinceHigh += created ? 1 : 0;
        if (now <= peak)
            return;
        peak = now;
        firstHigh = highs++ == 0 ? round : firstHigh;
        lastHigh = heldUntil = round;
        creatingSinceHigh = 0;
    }

    /// A pool that fills and then recycles, or data that is loaded and then used, has stopped rising.
    bool unbounded(std::int64_t limit) const {
        const std::size_t span = lastHigh - firstHigh + 1;
        return highs >= minRises && peak > limit && creatingSinceHigh <= std::max<std::size_t>(3, span / 4) &&
               heldUntil - lastHigh <= span;
    }
};

/// Whether a rise went on while most of its process's kernels were launched. Data that is loaded first does
/// not.
bool lastsThroughTheWork(const Model& model, CallId from, CallId to) {
    constexpr std::size_t mostLookedAt = 20'000;
    const std::size_t stride = model.commands.size() / mostLookedAt + 1;
    std::size_t launches = 0, during = 0;
    for (std::size_t row = 0; row < model.commands.size(); row += stride) {
        const model::Command& command = model[CommandId(row)];
        if (!command.launch || model.processOf(command.call) != model.processOf(from))
            continue;
        ++launches;
        during += from < command.call && command.call < to ? 1 : 0;
    }
    return during >= minRises && during * 10 >= launches * 7;
}

/// A climb that is still small gets a note, if its steps are equal and it lasts as long as the work does.
void noteSteadyClimb(Inspection& inspection, const Population& population, const Rise& objects,
                     const Rise& bytes, const std::vector<CallId>& waits) {
    constexpr std::int64_t fewObjects = 200, fewBytes = 4 << 20;
    const Model& model = inspection.model;
    const auto size =
        static_cast<std::int64_t>(model[population.last].ownsMemory() ? model[population.last].size : 0);
    const bool equalSteps = std::ranges::count(population.changes, size, &Change::bytes) * 5 >=
                            std::ssize(population.changes) * 2;
    if (!(objects.unbounded(fewObjects) || (bytes.unbounded(fewBytes) && equalSteps)) ||
        objects.highs < minRises ||
        !lastsThroughTheWork(model, waits[objects.firstHigh], waits[objects.lastHigh]))
        return;
    Finding* finding = inspection.add(Rule::Growth, Severity::Note, model[population.last].createdBy);
    if (!finding)
        return;
    const Nanoseconds time = std::max<Nanoseconds>(
        model[waits[objects.lastHigh]].start - model[waits[objects.firstHigh]].start, 1);
    const auto inMinute = static_cast<std::uint64_t>(
        60e9 * static_cast<double>(bytes.peak > 0 ? bytes.peak : objects.peak) / static_cast<double>(time));
    finding->count = objects.peak;
    finding->tellsCount = true;
    finding->object = population.last;
    finding->message = fmt::format("What this site holds climbed steadily for as long as kernels ran, to "
                                   "{}{}. At that pace it gains about {} a minute.",
                                   counted(objects.peak, nounOf(model, population.last)),
                                   bytes.peak > 0 ? fmt::format(" ({})", formatBytes(bytes.peak)) : "",
                                   bytes.peak > 0 ? formatBytes(inMinute) : formatCount(inMinute));
    finding->advice = fmt::format("It is small now, but nothing bounds it. Release each one ({}) when it has "
                                  "been used, or keep only the last few.",
                                  releaseFunctionOf(model[population.last].kind));
}

/// The call that created the oldest of the site's objects that the program still held at `wait`.
CallId oldestHeldAt(Inspection& inspection, const Population& population, CallId wait) {
    const Model& model = inspection.model;
    const Site site = inspection.siteOf(model[population.first].createdBy);
    for (std::size_t row = population.first.index(); row <= population.last.index(); ++row)
        if (const model::Object& object = model[ObjectId(row)];
            object.releasedBy > wait && inspection.siteOf(object.createdBy) == site)
            return object.createdBy;
    return wait;
}

void judgePopulation(Inspection& inspection, Population& population, const std::vector<CallId>& hostWaits) {
    const Model& model = inspection.model;
    const auto waits = static_cast<std::uint32_t>(hostWaits.size());
    std::vector<Change>& changes = population.changes;
    std::ranges::sort(changes, {}, &Change::round);
    Rise objects, bytes;
    for (auto change = changes.begin(); change != changes.end() && change->round < waits;) {
        Change sum{change->round};
        bool created = false;
        for (; change != changes.end() && change->round == sum.round; ++change) {
            sum.objects += change->objects;
            sum.bytes += change->bytes;
            created |= change->objects > 0;
        }
        objects.step(sum.round, sum.objects, created);
        bytes.step(sum.round, sum.bytes, created);
    }
    objects.step(waits, 0, false);
    bytes.step(waits, 0, false);

    const CallId creation = model[population.first].createdBy;
    const CallId top = hostWaits[std::max(objects.lastHigh, bytes.lastHigh)];
    if (inspection.found(Rule::Leak, creation) ||
        (!model.skips.empty() && !inspection.outlastsSkips(oldestHeldAt(inspection, population, top), top)))
        return;
    if (!objects.unbounded(objectLimit) && !bytes.unbounded(byteLimit))
        return noteSteadyClimb(inspection, population, objects, bytes, hostWaits);
    if (inspection.probes.isTrialMemory(population.first))
        return;
    Finding* finding = inspection.add(Rule::Growth, Severity::Warning, creation);
    if (!finding)
        return;
    const Rise& rise = bytes.unbounded(byteLimit) ? bytes : objects;
    finding->count = objects.peak;
    finding->tellsCount = true;
    finding->object = population.first;
    finding->message = fmt::format("What this site holds kept rising across {}, to {}{}.",
                                   counted(rise.lastHigh - rise.firstHigh + 1, "host wait"),
                                   counted(objects.peak, nounOf(model, population.first)),
                                   bytes.peak > 0 ? fmt::format(" ({})", formatBytes(bytes.peak)) : "");
    finding->advice =
        fmt::format("A longer run will use up the memory, even if all is freed at the end. Release "
                    "each one ({}) when its round is over, or create one and reuse it.",
                    releaseFunctionOf(model[population.first].kind));
}

} // namespace

void findGrowth(Inspection& inspection) {
    const Model& model = inspection.model;
    const std::vector<std::vector<CallId>>& waits = inspection.hostWaits();
    std::map<std::pair<ProcessId, Site>, Population> populations;
    for (const ObjectId id : model.objects.ids()) {
        const model::Object& object = model[id];
        const ProcessId process = model.processOf(id);
        const std::vector<CallId>& ofProcess = waits[process.index()];
        if (object.origin != model::Origin::Created || ofProcess.size() < minRises)
            continue;
        const auto born = std::ranges::lower_bound(ofProcess, object.createdBy);
        if (born == ofProcess.end() || object.releasedBy < *born)
            // The object was not alive at any wait, so it is in none of the counts.
            continue;
        const auto gone = std::lower_bound(born, ofProcess.end(), object.releasedBy);
        const auto size = static_cast<std::int64_t>(object.ownsMemory() ? object.size : 0);
        Population& population = populations[{process, inspection.siteOf(object.createdBy)}];
        population.first = std::min(population.first, id);
        population.last = id;
        population.changes.push_back({static_cast<std::uint32_t>(born - ofProcess.begin()), 1, size});
        population.changes.push_back({static_cast<std::uint32_t>(gone - ofProcess.begin()), -1, -size});
    }
    for (auto& [key, population] : populations)
        judgePopulation(inspection, population, waits[key.first.index()]);
    findResidentGrowth(inspection);
}

} // namespace clscope::findings
