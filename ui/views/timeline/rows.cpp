#include "ui/views/timeline/rows.h"

#include "core/model/details.h"
#include "core/model/lanes.h"

#include <utility>

namespace clscope::ui::timeline {
using namespace model;

namespace {

constexpr int phaseBand = 14;

template <typename RowId>
std::optional<Lane> laneAt(const std::vector<Column<RowId>>& lanes, std::size_t index) {
    return index < lanes.size() ? std::optional<Lane>(&lanes[index]) : std::nullopt;
}

/// Whether all objects of a kind were made before the first command and kept, so that their bars say little.
bool lifetimesAreAlike(const Model& model, api::ObjectKind kind) {
    const KindTotals& totals = model[kind];
    const Nanoseconds firstCommand = model.commands.empty() ? never : model[model[CommandId(0)].call].start;
    return std::cmp_equal(totals.created, totals.alive.peak().value) &&
           totals.alive.peak().time < firstCommand;
}

/// Memory comes first. The other kinds are declared with the longest-lived first, so they are reversed.
std::vector<api::ObjectKind> kindsFromTheTop() {
    std::vector<api::ObjectKind> kinds;
    kinds.reserve(api::objectKindCount);
    for (std::size_t kind = 0; kind < api::objectKindCount; ++kind)
        kinds.push_back(static_cast<api::ObjectKind>(kind));
    std::ranges::reverse(std::ranges::stable_partition(kinds, api::isMemory));
    return kinds;
}

} // namespace

std::optional<Lane> laneOf(const Model& model, RowKey key) {
    switch (key.kind) {
    case RowKind::Thread: return laneAt(model[ThreadId(key.subject)].lanes, key.lane);
    case RowKind::Queue: return laneAt(queueOf(model, ObjectId(key.subject)).lanes, key.lane);
    case RowKind::Lifetimes: return laneAt(model[key.objectKind()].lanes, key.lane);
    default: return std::nullopt;
    }
}

std::optional<RowKey> rowOf(const Model& model, const Item& item) {
    if (const auto* call = std::get_if<CallId>(&item))
        return RowKey{RowKind::Thread, model[*call].thread.index(), model[*call].depth};
    if (const auto* command = std::get_if<CommandId>(&item))
        if (const std::optional<std::size_t> lane = model::laneOf(model, *command))
            return RowKey{RowKind::Queue, model[*command].queue.index(), static_cast<std::uint32_t>(*lane)};
    if (const auto* object = std::get_if<ObjectId>(&item);
        object && model[*object].lane < KindTotals::maxLanes)
        return RowKey{RowKind::Lifetimes, static_cast<std::uint32_t>(model[*object].kind),
                      model[*object].lane};
    return std::nullopt;
}

void RowLayout::update(const Model& model, std::span<const query::FunctionLevels> functions,
                       const query::Loops& loops, int lineHeight) {
    m_line = lineHeight;
    m_rows.clear();
    m_lanes.clear();
    m_positions.clear();
    if (model.calls.empty())
        return;
    for (; m_threadCount < model.threads.size(); ++m_threadCount)
        m_threads[model[ThreadId(m_threadCount)].process].emplace_back(m_threadCount);
    findQueues(model);
    for (const ProcessId process : model.processes.ids())
        addProcess(model, functions, loops, process);

    const bool memory = addGroup({RowKind::MemoryHeading}, m_line + 8);
    add({RowKind::Requested}, 3 * m_line + 4, memory);
    for (const ProcessId process : model.processes.ids())
        if (!model[process].resident.steps().empty())
            add({RowKind::Resident, process.index()}, 2 * m_line + 4, memory);

    const bool objects = addGroup({RowKind::ObjectsHeading}, m_line + 8);
    for (const api::ObjectKind kind : kindsFromTheTop())
        if (model[kind].created > 0)
            addObjects(model, kind, objects);
}

/// Queues are usually made early, so this seldom reads far into the objects.
void RowLayout::findQueues(const Model& model) {
    for (; m_queueCount < model.queues.size() && m_objectsSearched < model.objects.size();
         ++m_objectsSearched)
        if (const ObjectId id(m_objectsSearched); model[id].kind == api::ObjectKind::Queue) {
            m_queues[model.processOf(id)].push_back(id);
            m_queueCount += model[id].details < model.queues.size() ? 1 : 0;
        }
}

void RowLayout::addThread(const Model& model, std::span<const query::FunctionLevels> functions,
                          ThreadId thread, bool shown) {
    for (std::uint32_t level = 0;
         thread.index() < functions.size() && level < functions[thread.index()].size(); ++level)
        add({RowKind::Functions, thread.index(), level}, m_line + 3, shown);
    for (std::uint32_t lane = 0; lane < model[thread].lanes.size(); ++lane)
        add({RowKind::Thread, thread.index(), lane}, m_line + 14, shown);
}

/// The busiest threads come before the queues and the others after them, so that threads never bury a queue.
void RowLayout::addProcess(const Model& model, std::span<const query::FunctionLevels> functions,
                           const query::Loops& loops, ProcessId process) {
    constexpr std::size_t fewQueues = 8;
    const bool shown = addGroup({RowKind::Process, process.index()}, m_line + 8);
    for (std::uint32_t lane = 0; lane < iterationLanes.size(); ++lane)
        if (!loopsIn(model, loops, process, lane).empty())
            add({RowKind::Iterations, process.index(), lane}, m_line + 8, shown);
    std::vector<ThreadId> threads = m_threads[process];
    auto others = threads.end();
    if (threads.size() > threadsAtFirst + 1) {
        std::ranges::stable_sort(threads, std::greater(),
                                 [&](ThreadId id) { return model[id].lanes[0].size(); });
        others = std::partition(threads.begin() + threadsAtFirst, threads.end(),
                                [this](ThreadId id) { return m_uncovered.contains(id); });
        std::sort(threads.begin(), others);
        std::sort(others, threads.end());
    }
    for (auto thread = threads.begin(); thread != others; ++thread)
        addThread(model, functions, *thread, shown);
    const std::vector<ObjectId>& queues = m_queues[process];
    for (const ObjectId queue : queues) {
        // A queue without timed commands keeps a row that says so, unless there are many.
        const std::size_t lanes =
            std::max<std::size_t>(queueOf(model, queue).lanes.size(), queues.size() <= fewQueues ? 1 : 0);
        for (std::uint32_t lane = 0; lane < lanes; ++lane)
            add({RowKind::Queue, queue.index(), lane}, m_line + 14 + phaseBand, shown);
    }
    if (others == threads.end())
        return;
    const bool all = addGroup({RowKind::MoreThreads, process.index()}, m_line + 6, shown, false);
    if (shown)
        m_rows.back().hiddenThreads = threads.end() - others;
    for (; others != threads.end(); ++others)
        addThread(model, functions, *others, all);
}

void RowLayout::addObjects(const Model& model, api::ObjectKind kind, bool shown) {
    const auto subject = static_cast<std::uint32_t>(kind);
    const std::size_t lanes = model[kind].lanes.size();
    const RowKey more{RowKind::MoreLifetimes, subject};
    shown = addGroup({RowKind::Alive, subject}, m_line + 8, shown, !lifetimesAreAlike(model, kind));
    const bool few = lanes <= lifetimeLanesAtFirst + 1;
    for (std::uint32_t lane = 0; lane < lanes; ++lane)
        add({RowKind::Lifetimes, subject, lane}, m_line + 2,
            shown && (few || lane < lifetimeLanesAtFirst || isOpen(more, false)));
    if (shown && !few) {
        add(more, m_line + 2, true);
        m_rows.back().open = isOpen(more, false);
    }
}

bool RowLayout::isOpen(RowKey key, bool atFirst) const {
    const auto chosen = m_opened.find(key);
    return chosen == m_opened.end() ? atFirst : chosen->second;
}

bool RowLayout::addGroup(RowKey key, int height, bool shown, bool openAtFirst) {
    if (!shown)
        return false;
    add(key, height, true);
    m_rows.back().open = isOpen(key, openAtFirst);
    return *m_rows.back().open;
}

void RowLayout::add(RowKey key, int height, bool shown) {
    const bool host = key.kind == RowKind::Thread;
    const bool device = key.kind == RowKind::Queue;
    if (host || device || key.kind == RowKind::Lifetimes)
        m_lanes.push_back(key);
    if (!shown)
        return;
    const int margin = host || device                                                     ? 4
                       : key.kind == RowKind::Lifetimes || key.kind == RowKind::Functions ? 1
                                                                                          : 3;
    const int above = margin + (device ? phaseBand : 0);
    m_positions[key] = m_rows.size();
    m_rows.push_back({key, this->height(), height, above, height - above - margin});
}

void RowLayout::toggle(RowKey key) {
    if (const Row* row = find(key); row && row->open)
        m_opened[key] = !*row->open;
}

void RowLayout::uncover(const Model& model, RowKey key) {
    if (find(key))
        return;
    if (key.kind == RowKind::Thread) {
        m_opened[{RowKind::Process, model[ThreadId(key.subject)].process.index()}] = true;
        m_uncovered.emplace(key.subject);
    }
    if (key.kind == RowKind::Queue)
        m_opened[{RowKind::Process, model.processOf(ObjectId(key.subject)).index()}] = true;
    if (key.kind != RowKind::Lifetimes)
        return;
    m_opened[{RowKind::ObjectsHeading}] = true;
    m_opened[{RowKind::Alive, key.subject}] = true;
    if (key.lane >= lifetimeLanesAtFirst)
        m_opened[{RowKind::MoreLifetimes, key.subject}] = true;
}

const Row* RowLayout::find(RowKey key) const {
    const auto found = m_positions.find(key);
    return found == m_positions.end() ? nullptr : &m_rows[found->second];
}

std::span<const Row> RowLayout::between(int top, int bottom) const {
    const auto first = std::ranges::upper_bound(m_rows, top, {}, &Row::bottom);
    return {first, std::ranges::lower_bound(first, m_rows.end(), bottom, {}, &Row::top)};
}

} // namespace clscope::ui::timeline
