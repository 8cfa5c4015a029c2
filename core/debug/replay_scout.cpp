#include "core/base/error.h"
#include "core/base/words.h"
#include "core/data/scalars.h"
#include "core/debug/replay.h"
#include "core/lab/errors.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace clscope::debug {
namespace {

using Comparison = LoadedLaunch::Comparison;

constexpr std::size_t mostListedItems = 1000;

/// Hands out parts of a log, each aligned for any vector.
struct LogSpace {
    std::uint64_t take(std::uint64_t bytes) {
        constexpr std::uint64_t unit = 128;
        return std::exchange(words, words + (bytes + unit - 1) / unit * (unit / sizeof(std::uint64_t)));
    }
    std::uint64_t words = 0;
};

std::uint32_t numberAt(const std::string& numbers, std::uint64_t index) {
    return data::loadAs<std::uint32_t>(&numbers[index * sizeof(std::uint32_t)]);
}

} // namespace

FoundItems itemsIn(const Grid& grid, const data::Array& numbers, std::size_t most) {
    FoundItems found;
    for (std::uint64_t item = 0; item < grid.items(); ++item)
        if (numberAt(numbers.bytes, item) != 0 && ++found.count <= most)
            found.items.push_back(grid.itemAt(item));
    return found;
}

LoadedLaunch::Outcome Replay::scout(ReplayDevice::Build& build, twin::Orders& orders, Comparison comparison) {
    const std::uint64_t numbers = m_grid.items() * sizeof(std::uint32_t);
    LogSpace log;
    log.take(sizeof orders);
    if (m_endsLoops)
        orders.stuckSites = log.take(numbers);
    if (const auto type = api::builtInType(build.twin.watchedType)) {
        orders.arrivals = log.take(numbers);
        orders.firsts = log.take(numbers);
        orders.values = log.take(m_grid.items() * type->bytes());
    }
    const LoadedLaunch::Outcome outcome = run(build, orders, log.words, wholeSize(true), comparison);
    const auto answers = data::loadAs<twin::Orders>(fetch(0, sizeof orders));
    orders.writerCount = answers.writerCount;
    orders.writers = answers.writers;
    if (!m_grid.local && build.twin.behaviour.observesGroups && std::ranges::count(answers.localSize, 0) == 0)
        m_grid.local = answers.localSize;
    return outcome;
}

Verdict Replay::verdict() {
    return patiently([this] {
        twin::Orders orders;
        return scout(*scoutTwin(), orders, Comparison::OfWhole).verdict;
    });
}

const std::vector<std::string>& Replay::outputs() {
    patiently([this] {
        if (twin::Orders orders; !m_outputs) {
            scout(*scoutTwin(), orders, Comparison::None);
            m_outputs = m_loaded.outputs();
        }
    });
    return m_outputs.value();
}

Writers Replay::writersOf(const Target& target) {
    return patiently([&] {
        using twin::Orders;
        Orders orders{.object = target.object, .offset = target.offset};
        Writers writers;
        if (!m_everyItem || m_everyItem->empty()) {
            writers.verdict = scout(*scoutTwin(), orders, Comparison::OfWhole).verdict;
            if (writers.verdict == Verdict::Differs && !m_everyItem)
                traceEveryItem();
        }
        std::vector<std::uint64_t> found(
            orders.writers.begin(), orders.writers.begin() + static_cast<std::ptrdiff_t>(std::min(
                                                                 orders.writerCount, orders.writers.size())));
        writers.count = orders.writerCount;
        if (m_everyItem && !m_everyItem->empty()) {
            found.clear();
            for (std::uint64_t number = 0; const SharedTrace& trace : *m_everyItem) {
                for (std::size_t record = trace->records().size(); record-- > 0;) {
                    if (placeInStore(*trace, record, target)) {
                        found.push_back(number | Orders::writerBarriers.holding((*trace)[record].barriers));
                        break;
                    }
                }
                ++number;
            }
            writers = {found.size(), {}, m_everyItem->front()->verdict()};
        }
        std::ranges::sort(found);
        for (const std::uint64_t writer : found)
            if (Orders::writerBarriers.in(writer) == Orders::writerBarriers.in(found.back()) &&
                Orders::writer.in(writer) < m_grid.items())
                writers.last.push_back(m_grid.itemAt(Orders::writer.in(writer)));
        return writers;
    });
}

/// Gives the unit, and the line's index there.
std::pair<std::size_t, std::uint32_t> Replay::find(const SourceLine& line) {
    const std::vector<twin::Expanded> units = expanded();
    const auto findIn = [&](const std::string& file) -> std::optional<std::pair<std::size_t, std::uint32_t>> {
        for (std::size_t unit = 0; unit < units.size(); ++unit)
            for (std::uint32_t index = 0; index < units[unit].lines.size(); ++index)
                if (units[unit].lines[index].file == file && units[unit].lines[index].number == line.number)
                    return std::pair(unit, index);
        return std::nullopt;
    };
    const std::string file = line.file ? *line.file : kernelFile();
    if (const auto found = findIn(file))
        return *found;
    const Document& document = m_source->document(file);
    const std::uint64_t count = split(document.text, "\n").size() - (document.text.ends_with('\n') ? 1 : 0);
    throw Error(
        line.number == 0 || line.number > count
            ? fmt::format("there is no line {}: {} has {}", line.number, document.title(),
                          counted(count, "line"))
            : fmt::format("line {} of {} has no code that is compiled", line.number, document.title()));
}

Watched Replay::watch(const SourceLine& line, const std::optional<std::string>& expression, unsigned wanted) {
    if (expression && trimmed(*expression).empty())
        throw Error("the expression is empty");
    const auto [unit, index] = find(line);
    return patiently([&, unit = unit, index = index] {
        Watched watched;
        const Build build = lab::concerning(
            fmt::format("{}line {}", expression ? excerpt(*expression) + " at " : "", line.number), [&] {
                std::vector<twin::Expanded> units = expanded(unit, index, expression.value_or("1"));
                watched.line = units[unit].lines[index];
                return buildFor(twin::Purpose::Scout, std::move(units));
            });
        twin::Orders orders;
        watched.verdict = scout(*build, orders, Comparison::OfWhole).verdict;

        const auto arrayAt = [this](std::uint64_t word, data::ElementType type) {
            return std::make_shared<data::Array>(type, m_grid.shape(),
                                                 fetch(word, m_grid.items() * type.bytes()));
        };
        watched.arrivals = arrayAt(orders.arrivals, {data::Scalar::UInt});
        if (wanted & Firsts)
            watched.firsts = arrayAt(orders.firsts, {data::Scalar::UInt});
        if (!(wanted & Values))
            return watched;
        const data::ElementType type = api::builtInType(build->twin.watchedType).value();
        const auto values = arrayAt(orders.values, type);
        std::string none(type.bytes(), '\0');
        for (std::size_t at = 0; isFloating(type.scalar) && at < none.size(); at += bytesOf(type.scalar))
            data::store(type.scalar, NAN, &none[at]);
        for (std::uint64_t item = 0; item < m_grid.items(); ++item)
            if (numberAt(watched.arrivals->bytes, item) == 0)
                none.copy(&values->bytes[item * none.size()], none.size());
        watched.values = values;
        return watched;
    });
}

/// Loops get ever more rounds, until all end or a run takes long. Later runs then get the fewest rounds that
/// stopped the same work-items, since a trace is much slower.
void Replay::findEndlessLoops() {
    constexpr std::uint64_t fewestRounds = 1 << 8, mostRounds = std::uint64_t{1} << 32, growth = 4;
    constexpr Nanoseconds longRun = 500'000'000;
    m_endsLoops = true;
    m_scout = m_trace = nullptr;
    m_windows.clear();
    m_localStores = {};
    m_everyItem.reset();

    std::string stuck;
    std::uint64_t enough = 0;
    for (m_rounds = fewestRounds;; m_rounds *= growth) {
        twin::Orders orders;
        const Nanoseconds duration = scout(*scoutTwin(), orders, Comparison::None).duration;
        std::string now = fetch(orders.stuckSites, m_grid.items() * sizeof(std::uint32_t));
        enough = now == stuck ? enough : m_rounds;
        stuck = std::move(now);
        if (stuck.find_first_not_of('\0') == std::string::npos || duration > longRun ||
            m_rounds >= mostRounds)
            break;
    }

    std::map<std::uint32_t, EndlessLoop> loops;
    const std::vector<twin::Site>& sites = scoutTwin()->twin.sites;
    for (std::uint64_t item = 0; item < m_grid.items(); ++item) {
        const std::uint32_t site = numberAt(stuck, item) - 1;
        if (site >= sites.size())
            continue;
        EndlessLoop& loop = loops.contains(site) ? loops[site] : loops[site] = {sites[site].line, m_rounds};
        if (++loop.count <= mostListedItems)
            loop.items.push_back(m_grid.itemAt(item));
    }
    for (auto& [site, loop] : loops)
        m_endlessLoops.push_back(std::move(loop));
    m_rounds = enough;
    m_isPrepared = true;
}

} // namespace clscope::debug
