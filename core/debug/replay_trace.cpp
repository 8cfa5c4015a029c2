#include "core/base/error.h"
#include "core/debug/replay.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace clscope::debug {
namespace {

constexpr std::uint64_t wordBytes = sizeof(std::uint64_t);
constexpr std::uint64_t summaryWords = sizeof(twin::ColumnSummary) / wordBytes;
constexpr std::uint64_t windowWords = 1 << 19;
/// For all columns of a run together.
constexpr std::uint64_t mostWords = 8 << 20;
/// A window begins this far before the step that is asked for, so that stepping back needs no new one.
constexpr std::uint64_t stepsOfLead = 8192;
constexpr std::size_t keptWindows = 8;
constexpr std::uint64_t noStep = twin::Clock::steps.largest();

std::uint64_t volumeOf(const Triple& size) {
    return size[0] * size[1] * size[2];
}

std::vector<std::uint64_t> wordsIn(const std::string& bytes) {
    std::vector<std::uint64_t> words(bytes.size() / wordBytes);
    std::memcpy(words.data(), bytes.data(), words.size() * wordBytes);
    return words;
}

/// Where the parts of a tracing twin's log lie, for columns of so many words. Gives the words of it all.
std::uint64_t layOut(twin::Orders& orders, const twin::Steps& tables, std::uint64_t words) {
    orders.past = sizeof orders / wordBytes;
    orders.spare = orders.past + tables.pastWords;
    orders.spareWords = summaryWords + tables.longestRecord + 16; // A cache line keeps them apart.
    orders.columns = orders.spare + twin::Orders::spareColumns * orders.spareWords;
    orders.room = summaryWords + words;
    orders.last = orders.room + tables.longestRecord;
    orders.columnWords = orders.last + tables.longestRecord;
    return orders.columns + volumeOf(orders.boxSize) * orders.columnWords;
}

} // namespace

struct Replay::Columns {
    std::vector<SharedTrace> traces;
    Verdict verdict = Verdict::Unknown;
};

Replay::Part Replay::part() {
    if (m_part)
        return *m_part;
    const twin::Behaviour& behaviour = twin().behaviour;
    if (twin::Orders orders; !m_grid.local && behaviour.observesGroups)
        scout(*scoutTwin(), orders, LoadedLaunch::Comparison::None);
    bool isUneven = false;
    for (std::size_t axis = 0; m_grid.local && axis < m_grid.dimensions; ++axis)
        isUneven |= m_grid.global[axis] % (*m_grid.local)[axis] != 0;
    // Otherwise a part is tried first, and its output shows whether it could run alone.
    const bool isChecked = m_kind == Kind::Edited || (m_kind == Kind::AsRecorded && m_launch->hasOutput);
    if (behaviour.polls || isUneven || (behaviour.mayVary && !isChecked) ||
        (behaviour.needsGroup && !m_grid.local))
        return *(m_part = Part::Launch);
    return *(m_part = behaviour.needsGroup ? Part::Group : Part::Item);
}

std::pair<Triple, Triple> Replay::groupOf(const Triple& item) {
    part();
    Triple first = item, size = m_grid.local.value_or(Triple{1, 1, 1});
    for (std::size_t axis = 0; axis < first.size(); ++axis) {
        first[axis] -= (item[axis] - m_grid.offset[axis]) % size[axis];
        size[axis] = std::min(size[axis], m_grid.offset[axis] + m_grid.global[axis] - first[axis]);
    }
    return {first, size};
}

Replay::Columns Replay::runColumns(const Triple& item, Who who, twin::Orders orders, std::uint64_t words,
                                   bool compares) {
    using twin::Shift;
    const Part run = std::max(part(), who == Who::Group ? Part::Group : Part::Item);
    const auto [groupFirst, groupSize] = groupOf(item);
    const Triple one{1, 1, 1};
    const Triple runFirst = run == Part::Item ? item : run == Part::Group ? groupFirst : m_grid.offset;
    const Triple runSize = run == Part::Item ? one : run == Part::Group ? groupSize : m_grid.global;
    const bool isBoxGiven = volumeOf(orders.boxSize) > 0;
    const Triple boxFirst = isBoxGiven ? m_grid.offset : who == Who::Group ? groupFirst : item;
    orders.boxSize = isBoxGiven ? orders.boxSize : who == Who::Group ? groupSize : one;

    lab::protocol::WorkSize size = wholeSize(false);
    for (std::size_t axis = 0; axis < one.size(); ++axis) {
        const auto shift = [&](Shift which) -> std::uint64_t& {
            return orders.shifts[static_cast<std::size_t>(which)][axis];
        };
        orders.boxFirst[axis] = boxFirst[axis] - runFirst[axis];
        shift(Shift::GlobalId) = runFirst[axis];
        shift(Shift::GlobalOffset) = m_grid.offset[axis];
        if (run == Part::Launch || axis >= m_grid.dimensions)
            continue;
        shift(Shift::GlobalSize) = m_grid.global[axis] - runSize[axis];
        shift(Shift::GroupId) = (groupFirst[axis] - m_grid.offset[axis]) / groupSize[axis];
        shift(Shift::Groups) = m_grid.global[axis] / groupSize[axis] - 1;
        shift(Shift::LocalId) = runFirst[axis] - groupFirst[axis];
        shift(Shift::LocalSize) = groupSize[axis] - runSize[axis];
        size.global[axis] = runSize[axis];
    }
    if (run != Part::Launch)
        size.local = size.global;

    const Build build = traceTwin();
    const twin::Steps& tables = build->twin.steps;
    const std::uint64_t logWords = layOut(orders, tables, words);
    const bool hasPast = orders.from > 1 && orders.from != noStep;
    if (hasPast) {
        const lab::protocol::BufferId log = m_device->log(logWords * wordBytes);
        m_device->worker().call(
            lab::protocol::Transfer{log, true, orders.past * wordBytes, tables.pastWords * wordBytes});
    }
    using enum LoadedLaunch::Comparison;
    Columns columns;
    columns.verdict = this->run(*build, orders, logWords, size,
                                !compares             ? None
                                : run == Part::Launch ? OfWhole
                                                      : OfPart)
                          .verdict;

    std::uint64_t filled = logWords - orders.columns;
    if (volumeOf(orders.boxSize) == 1) // A long column may be all but empty.
        filled = std::min(filled, wordsIn(fetch(orders.columns, sizeof(twin::ColumnSummary)))[1]);
    const std::vector<std::uint64_t> all =
        wordsIn(fetch(orders.columns, std::max(filled, summaryWords) * wordBytes));
    const std::vector<std::uint64_t> past =
        hasPast ? wordsIn(fetch(orders.past, tables.pastWords * wordBytes)) : std::vector<std::uint64_t>();
    const Grid box{.global = orders.boxSize, .offset = boxFirst};
    for (std::uint64_t number = 0; number < box.items(); ++number)
        columns.traces.push_back(std::make_shared<Trace>(
            std::shared_ptr<const twin::Twin>(build, &build->twin), box.itemAt(number),
            Trace::Log{std::span(all)
                           .subspan(number * orders.columnWords)
                           .first(std::min(orders.columnWords, all.size())),
                       past, orders.room, orders.until != 0 ? orders.last : 0},
            columns.verdict));
    return columns;
}

void Replay::traceEveryItem() {
    constexpr std::uint64_t mostItems = 1 << 17;
    m_everyItem.emplace();
    m_part = Part::Launch;
    m_windows.clear();
    m_localStores = {};
    const std::uint64_t words = std::min(mostWords / m_grid.items(), windowWords);
    if (m_grid.items() > mostItems || words < 4 * twin().steps.longestRecord)
        return;
    Columns columns = runColumns(m_grid.offset, Who::Item, {.boxSize = m_grid.global}, words, true);
    if (std::ranges::none_of(columns.traces, &Trace::isCut))
        m_everyItem = std::move(columns.traces);
}

SharedTrace Replay::trace(const Triple& item, std::uint64_t step) {
    if (!m_grid.has(item))
        throw Error(fmt::format("the launch has no work-item {}", m_grid.nameOf(item)));
    return patiently([&]() -> SharedTrace {
        if (m_everyItem && !m_everyItem->empty())
            return (*m_everyItem)[m_grid.numberOf(item)];
        for (const SharedTrace& window : m_windows) {
            if (window->item() == item)
                step = std::min(step, window->steps() - 1);
            if (window->item() == item && window->has(step))
                return window;
        }
        for (std::uint64_t lead = stepsOfLead;;) {
            const std::uint64_t from = std::min(step, noStep - 2) - std::min({step, lead});
            Columns columns = runColumns(item, Who::Item, {.from = from + 1}, windowWords, true);
            const SharedTrace window = columns.traces.front();
            if (columns.verdict == Verdict::Differs && m_part != Part::Launch) {
                m_part = Part::Launch;
            } else if (window->steps() > 0 && step >= window->steps()) {
                step = window->steps() - 1;
                if (window->has(step))
                    return m_windows.emplace_front(window);
            } else if (window->has(step)) {
                m_windows.resize(std::min(m_windows.size(), keptWindows - 1));
                return m_windows.emplace_front(window);
            } else if (std::exchange(lead, lead / 16) == 0) {
                throw lab::Failure("the kernel has damaged its own trace");
            }
        }
    });
}

void Replay::seek(const Triple& item, std::uint64_t from, std::uint32_t firstPoint, std::uint32_t points,
                  const std::function<bool(const Record&)>& take) {
    for (std::uint64_t words = 1024;; words = mostWords / 4) {
        const SharedTrace found = patiently([&] {
            return runColumns(item, Who::Item,
                              {.from = noStep,
                               .seekFrom = from + 1,
                               .seekFirstPoint = firstPoint,
                               .seekPoints = points},
                              words, false)
                .traces.front();
        });
        if (std::ranges::any_of(found->records(), take) || !found->isCut() || found->records().empty())
            return;
        from = found->records().back().step + 1;
    }
}

std::vector<SharedTrace> Replay::storesOf(const Triple& item, Who who, const Target& target,
                                          std::uint64_t until) {
    return patiently([&] {
        const auto [first, size] = who == Who::Group ? groupOf(item) : std::pair(item, Triple{1, 1, 1});
        if (m_everyItem && !m_everyItem->empty()) {
            const Grid group{.global = size, .offset = first};
            std::vector<SharedTrace> traces(group.items());
            for (std::uint64_t number = 0; number < traces.size(); ++number)
                traces[number] = (*m_everyItem)[m_grid.numberOf(group.itemAt(number))];
            return traces;
        }
        // Few stores are the rule, and the log is fetched whole.
        const twin::Orders orders{
            .object = target.object, .offset = target.offset, .from = noStep, .until = until};
        std::vector<SharedTrace> traces = runColumns(item, who, orders, 256, false).traces;
        if (target.object == twin::Orders::allLocalObjects && std::ranges::any_of(traces, &Trace::isCut))
            traces = runColumns(item, who, orders, mostWords / 16 / volumeOf(size), false).traces;
        if (target.object == twin::Orders::allLocalObjects && std::ranges::any_of(traces, &Trace::isCut))
            traces = runColumns(item, who, orders, mostWords / volumeOf(size), false).traces;
        return traces;
    });
}

const std::vector<SharedTrace>& Replay::localStoresOf(const Triple& item) {
    const Triple first = groupOf(item).first;
    if (m_localStores.second.empty() || m_localStores.first != first)
        m_localStores = {first,
                         storesOf(item, Who::Group, {twin::Orders::allLocalObjects}, twin::Orders::never)};
    return m_localStores.second;
}

} // namespace clscope::debug
