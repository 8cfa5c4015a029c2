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

void judgePopulation(Inspection& inspection, Population& population, std::uint32_t waits) {
    const Model& model = inspection.model;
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
    if ((!objects.unbounded(objectLimit) && !bytes.unbounded(byteLimit)) ||
        inspection.found(Rule::Leak, creation))
        return;
    Finding* finding = inspection.add(Rule::Growth, Severity::Warning, creation);
    if (!finding)
        return;
    const Rise& rise = bytes.unbounded(byteLimit) ? bytes : objects;
    finding->count = objects.peak;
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
            continue; // No wait saw it.
        const auto gone = std::lower_bound(born, ofProcess.end(), object.releasedBy);
        const auto size = static_cast<std::int64_t>(object.ownsMemory() ? object.size : 0);
        Population& population = populations[{process, inspection.siteOf(object.createdBy)}];
        population.first = std::min(population.first, id);
        population.changes.push_back({static_cast<std::uint32_t>(born - ofProcess.begin()), 1, size});
        population.changes.push_back({static_cast<std::uint32_t>(gone - ofProcess.begin()), -1, -size});
    }
    for (auto& [key, population] : populations)
        judgePopulation(inspection, population, waits[key.first.index()].size());
    findResidentGrowth(inspection);
}

} // namespace clscope::findings
