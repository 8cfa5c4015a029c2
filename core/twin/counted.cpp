#include "core/twin/counted.h"

#include "core/twin/warps.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <numeric>

namespace clscope::twin {
namespace {

using Row = WarpNotes::value_type;

auto orderOf(const Line& line) {
    return std::tuple(line.inProgram == 0, std::string_view(line.file), line.number);
}

/// Sorts the events of one warp into the slots of their probes. Empty if the warp did not run.
std::vector<Row> notesOf(const Counters& counters, const Log& log, std::uint32_t firstColumn) {
    std::vector<Row> notes;
    for (std::uint32_t lane = 0; lane < warpItems; ++lane) {
        const std::optional<Log::Column> column = log.column(firstColumn + lane);
        if (!column)
            continue;
        notes.resize(counters.slotCount);
        notes[0][lane] = {column->item, 1};
        std::vector<std::uint32_t> filled(counters.probes.size());
        for (std::uint32_t step = 0; step < column->kept; ++step) {
            const Event& event = log.event(firstColumn + lane, step);
            const std::size_t probe = Event::place.in(event.head);
            if (probe < filled.size() && filled[probe] < counters.probes[probe].slotCount)
                notes[counters.probes[probe].firstSlot + filled[probe]++][lane] =
                    std::bit_cast<Counters::Note>(event.value);
        }
    }
    return notes;
}

class ProfileBuilder {
public:
    ProfileBuilder(const Counters& counters, std::string_view sums, const Log& log)
        : m_counters(counters), m_counts(counters.blocks.size()), m_sampled(counters.probes.size()),
          m_children(counters.blocks.size()), m_work(counters.blocks.size(), -1) {
        std::vector<std::uint64_t> words(Counters::shards * counters.blocks.size());
        std::memcpy(words.data(), sums.data(), std::span(words).size_bytes());
        for (std::size_t i = 0; i < words.size(); ++i)
            m_counts[i % m_counts.size()] += words[i];
        for (std::uint32_t block = 0; block < m_counts.size(); ++block) {
            m_profile.operations += m_counts[block] * counters.blocks[block].operations;
            if (counters.blocks[block].parent != Counters::none)
                m_children[counters.blocks[block].parent].push_back(block);
        }
        for (std::uint32_t column = 0; column < log.setup.columns; column += warpItems)
            if (const std::vector<Row> notes = notesOf(counters, log, column); !notes.empty())
                addWarp(counters, notes, m_sampled);
        for (std::uint32_t column = 0; column < log.setup.columns; ++column)
            if (const std::optional<Log::Column> filled = log.column(column))
                m_profile.filling.groupItems = filled->groupItems;
    }

    Profile conclude(std::span<const ArgumentMemory> arguments) && {
        addLines();
        for (std::size_t i = 0; i < m_sampled.size(); ++i) {
            if (const Counters::Probe& probe = m_counters.probes[i];
                probe.kind == Counters::Probe::Kind::Access)
                addAccess(probe, m_sampled[i].pattern, arguments);
            else
                addDivergentBranch(probe, m_sampled[i]);
        }
        std::uint64_t all = 0;
        for (const ArgumentMemory& argument : arguments)
            all += argument.bytes;
        for (const auto& [key, bytes] : m_moved)
            m_profile.distinctBytes += std::min(bytes, key.first < 0 ? all : arguments[key.first].bytes);
        return std::move(m_profile);
    }

private:
    void addLines() {
        std::vector<std::uint32_t> order(m_counters.lines.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, {}, [this](std::uint32_t i) { return orderOf(m_counters.lines[i]); });
        m_places.resize(order.size());
        for (const std::uint32_t index : order) {
            m_places[index] = m_profile.lines.size();
            m_profile.lines.push_back({.line = m_counters.lines[index]});
        }
        m_profile.work.resize(order.size());
        // A line on which no statement begins runs as often as its operators do.
        std::vector<bool> hasStatement(order.size());
        for (const Counters::Share& share : m_counters.shares)
            hasStatement[share.line] = hasStatement[share.line] || share.runsLine;
        for (const Counters::Share& share : m_counters.shares) {
            LineCounts& line = m_profile.lines[m_places[share.line]];
            line.flops += m_counts[share.block] * share.flops;
            line.doubleFlops += m_counts[share.block] * share.doubleFlops;
            m_profile.work[m_places[share.line]].integerOperations += m_counts[share.block] * share.integers;
            m_profile.work[m_places[share.line]].weight += m_counts[share.block] * share.weight;
            if (share.runsLine || !hasStatement[share.line])
                line.executions = std::max(line.executions, m_counts[share.block]);
        }
    }

    void addAccess(const Counters::Probe& probe, const AccessPattern& sums,
                   std::span<const ArgumentMemory> arguments) {
        const std::uint64_t pixelBytes = probe.argument >= 0 ? arguments[probe.argument].pixelBytes : 4;
        const std::uint64_t bytes = m_counts[probe.block] * (probe.bytes != 0 ? probe.bytes : pixelBytes);
        for (const bool writing : {false, true}) {
            if (!(writing ? probe.writes : probe.reads))
                continue;
            m_profile.lines[m_places[probe.line]].bytes[static_cast<std::size_t>(probe.space)] += bytes;
            if (probe.space == Space::Global)
                m_moved[{probe.argument, writing}] += bytes;
        }
        m_profile.work[m_places[probe.line]].atomics += probe.isAtomic ? m_counts[probe.block] : 0;
        if (sums.requests > 0)
            (probe.isAtomic ? m_profile.atomics : m_profile.patterns)
                .push_back({m_places[probe.line], probe.space, probe.reads, probe.writes, probe.object,
                            probe.argument, probe.bytes, m_counts[probe.block], sums.requests, sums.accesses,
                            sums.cost, sums.leastCost, sums.stride, sums.item});
    }

    void addDivergentBranch(const Counters::Probe& probe, const Sampled& sampled) {
        double operations = 0, idle = 0;
        for (std::size_t way = 0; way < sampled.arms.size(); ++way) {
            if (probe.arms[way] == Counters::none || sampled.arms[way].taking == 0)
                continue;
            operations += workUnder(probe.arms[way]);
            // What one work-item does for its whole group can't be given to neighbours.
            if (m_counts[probe.arms[way]] * m_profile.filling.groupItems != m_counts[probe.block] ||
                probe.kind == Counters::Probe::Kind::Loop)
                idle += workUnder(probe.arms[way]) * sampled.arms[way].waiting / sampled.arms[way].taking;
        }
        if (idle >= 1)
            m_profile.divergentBranches.push_back({m_places[probe.line],
                                                   probe.kind == Counters::Probe::Kind::Loop,
                                                   static_cast<std::uint64_t>(operations),
                                                   static_cast<std::uint64_t>(idle), sampled.pattern.item});
    }

    /// The operations of a block, of those that it leads to, and of its share of the functions that they
    /// call.
    double workUnder(std::uint32_t block) {
        if (m_work[block] >= 0)
            return m_work[block];
        const auto count = static_cast<double>(m_counts[block]);
        double work = count * m_counters.blocks[block].operations;
        for (const std::uint32_t child : m_children[block])
            work += workUnder(child);
        for (const std::uint32_t callee : m_counters.blocks[block].calls)
            work += workUnder(callee) * count / std::max(static_cast<double>(m_counts[callee]), 1.0);
        return m_work[block] = work;
    }

    const Counters& m_counters;
    std::vector<std::uint64_t> m_counts;
    std::vector<Sampled> m_sampled;
    std::vector<std::vector<std::uint32_t>> m_children;
    std::vector<double> m_work;          ///< Negative until it is worked out.
    std::vector<std::uint32_t> m_places; ///< Of each of the counters' lines, in the profile.
    std::map<std::pair<int, bool>, std::uint64_t> m_moved; ///< Global bytes, by argument and direction.
    Profile m_profile;
};

} // namespace

Setup planCountingLog(const Counters& counters, std::uint64_t items) {
    constexpr std::uint64_t room = 4 << 20, fewest = 4, most = 128;
    const auto warps = static_cast<std::uint32_t>(
        std::min(std::clamp(room / (counters.slotCount * sizeof(Row)), fewest, most), items));
    return {.span = warps, .columns = warps * warpItems, .rows = counters.slotCount + Event::rowsBesideSteps};
}

std::uint64_t bytesOfSums(const Counters& counters) {
    return sizeof(std::uint64_t) * (Counters::shards * counters.blocks.size() + 1);
}

bool metFaults(std::string_view sums) {
    return !sums.ends_with(std::string(sizeof(std::uint64_t), '\0'));
}

std::optional<std::uint32_t> findLine(const Profile& profile, const Line& line) {
    const auto alike = std::ranges::equal_range(
        profile.lines, orderOf(line), {}, [&](const LineCounts& counts) { return orderOf(counts.line); });
    const auto found = std::ranges::find(
        alike, line.text, [](const LineCounts& counts) -> const std::string& { return counts.line.text; });
    return found == alike.end() ? std::nullopt : std::optional<std::uint32_t>(found - profile.lines.begin());
}

Profile profileOf(const Counters& counters, std::string_view sums, const Log& log,
                  std::span<const ArgumentMemory> arguments) {
    return ProfileBuilder(counters, sums, log).conclude(arguments);
}

} // namespace clscope::twin
