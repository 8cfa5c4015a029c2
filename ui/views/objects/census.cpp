#include "ui/views/objects/census.h"

#include "core/api/opencl.h"
#include "core/model/details.h"
#include "core/model/lifetimes.h"
#include "core/model/site_groups.h"
#include "core/model/sites.h"
#include "core/query/matcher.h"
#include "core/query/places.h"

#include <queue>

namespace clscope::ui {
using namespace model;

namespace {

/// Gives each object a number that is equal within a holding.
class Grouper {
public:
    explicit Grouper(const Model& model) : m_model(model), m_sites(model) {}

    std::uint64_t keyOf(Grouping grouping, ObjectId id) const {
        const Object& object = m_model[id];
        const auto kind = static_cast<std::uint64_t>(object.kind);
        if (grouping == Grouping::Context)
            return (object.kind == api::ObjectKind::Context ? id : object.context).index();
        if (grouping == Grouping::Kind)
            return kind;
        return m_sites.groupOf(m_model[object.createdBy].stack) * api::objectKindCount + kind;
    }

    std::string callerOf(ObjectId id) const {
        const Frame* caller = m_sites.callerOf(m_model[m_model[id].createdBy].stack);
        return caller ? placeOf(*caller) : "";
    }

private:
    const Model& m_model;
    SiteGroups m_sites;
};

/// Visits the objects that the program created and that pass the filter.
template <typename Visit>
void forEachCounted(const Model& model, const query::Filter& filter, const std::stop_token& stop,
                    Visit visit) {
    const query::Matcher matches(model, filter);
    for (const ObjectId id : model.objects.ids()) {
        if (id.index() % (1 << 16) == 0 && stop.stop_requested())
            return;
        if (model[id].origin == model::Origin::Created && matches(id))
            visit(id);
    }
}

void tally(Holding& holding, const Model& model, ObjectId id, bool alive) {
    const Object& object = model[id];
    const std::uint64_t bytes = object.ownsMemory() ? object.size : 0;
    if (holding.created++ == 0 || (alive && holding.alive == 0))
        holding.example = id;
    holding.createdBytes += bytes;
    if (!alive)
        return;
    ++holding.alive;
    holding.bytes += bytes;
    holding.untouchedBytes += object.touched ? 0 : bytes;
}

} // namespace

Census takeCensus(const Model& model, Nanoseconds time, const query::Filter& filter,
                  const std::stop_token& stop) {
    Grouper grouper(model);
    Census census{time};
    std::array<std::unordered_map<std::uint64_t, Holding>, 3> byKey;

    forEachCounted(model, filter, stop, [&](ObjectId id) {
        const bool alive = isAliveAt(model, id, time);
        tally(census.total, model, id, alive);
        for (std::size_t grouping = 0; grouping < byKey.size(); ++grouping)
            tally(byKey[grouping][grouper.keyOf(static_cast<Grouping>(grouping), id)], model, id, alive);
    });

    for (std::size_t grouping = 0; grouping < byKey.size(); ++grouping) {
        for (const auto& [key, holding] : byKey[grouping])
            census.holdings[grouping].push_back(holding);
        std::ranges::sort(census.holdings[grouping], std::greater(), [](const Holding& holding) {
            return std::tuple(holding.bytes, holding.alive, holding.createdBytes, ~holding.example.index());
        });
    }
    for (Holding& holding : census.holdings[static_cast<std::size_t>(Grouping::Line)])
        holding.caller = grouper.callerOf(holding.example);
    return census;
}

Series requestedBy(const Model& model, const query::Filter& filter, std::optional<Kinship> kinship,
                   const std::stop_token& stop) {
    using Release = std::pair<Nanoseconds, std::int64_t>;
    Grouper grouper(model);
    const std::uint64_t key = kinship ? grouper.keyOf(kinship->grouping, kinship->example) : 0;
    Series series;
    std::priority_queue<Release, std::vector<Release>, std::greater<>> releases;
    const auto releaseUntil = [&](Nanoseconds time) {
        for (; !releases.empty() && releases.top().first <= time; releases.pop())
            series.add(releases.top().first, -releases.top().second);
    };
    forEachCounted(model, filter, stop, [&](ObjectId id) {
        if (!model[id].ownsMemory() || (kinship && grouper.keyOf(kinship->grouping, id) != key))
            return;
        const auto bytes = static_cast<std::int64_t>(model[id].size);
        releaseUntil(createdAt(model, id));
        series.add(createdAt(model, id), bytes);
        releases.emplace(model[id].destroyedAt, bytes);
    });
    releaseUntil(model.end);
    return series;
}

std::uint64_t limitOf(const Model& model, ObjectId context) {
    std::uint64_t limit = 0;
    for (const ObjectId device : contextOf(model, context).devices)
        if (const std::uint64_t size = deviceOf(model, device).number(CL_DEVICE_GLOBAL_MEM_SIZE))
            limit = limit == 0 ? size : std::min(limit, size);
    return limit;
}

} // namespace clscope::ui
