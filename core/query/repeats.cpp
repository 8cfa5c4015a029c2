#include "core/query/repeats.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>

namespace clscope::query {
namespace {

using Positions = std::span<const std::uint32_t>;

constexpr std::size_t fewestRounds = 3, fewestInnerRounds = 4;

/// Where each symbol comes.
class Occurrences {
public:
    explicit Occurrences(Positions symbols)
        : m_starts(std::ranges::max(symbols) + 3), m_positions(symbols.size()) {
        for (const std::uint32_t symbol : symbols)
            ++m_starts[symbol + 2];
        std::partial_sum(m_starts.begin(), m_starts.end(), m_starts.begin());
        for (std::uint32_t position = 0; position < symbols.size(); ++position)
            m_positions[m_starts[symbols[position] + 1]++] = position;
    }

    std::uint32_t symbolCount() const { return m_starts.size() - 2; }
    Positions of(std::uint32_t symbol) const {
        return Positions(m_positions).subspan(m_starts[symbol], m_starts[symbol + 1] - m_starts[symbol]);
    }

private:
    std::vector<std::uint32_t> m_starts;
    std::vector<std::uint32_t> m_positions;
};

struct Level {
    Positions anchor; ///< Of the symbol that comes first.
    std::size_t symbols = 1;
    std::uint32_t last = 0;       ///< The last position of any of its symbols.
    std::uint32_t endOfFirst = 0; ///< The same within its first round.

    std::size_t count() const { return anchor.size(); }
};

/// How often `inner` comes between each two of `outer`, for a sample of them, in ascending order.
std::vector<std::size_t> tripsOf(Positions inner, Positions outer) {
    constexpr std::size_t samples = 255;
    std::vector<std::size_t> trips;
    // An odd stride does not fall in with work that comes every second or fourth time.
    for (std::size_t i = 1; i < outer.size(); i += outer.size() / samples | 1)
        trips.push_back(std::ranges::lower_bound(inner, outer[i]) -
                        std::ranges::lower_bound(inner, outer[i - 1]));
    std::ranges::sort(trips);
    return trips;
}

/// Whether they are all the same, but for a tenth at either end.
bool isRegular(const std::vector<std::size_t>& trips) {
    return trips[trips.size() / 10] == trips[trips.size() - 1 - trips.size() / 10];
}

std::size_t usualStride(Positions positions) {
    std::vector<std::size_t> strides;
    for (std::size_t i = 1; i < positions.size(); i += positions.size() / 255 | 1)
        strides.push_back(positions[i] - positions[i - 1]);
    std::ranges::sort(strides);
    return strides[strides.size() / 2];
}

/// A part of the sequence that no repeated symbol reaches out of.
class Phase {
public:
    Phase(Positions sequence, const Occurrences& occurrences, std::span<const std::uint32_t> symbols,
          std::uint32_t end)
        : m_sequence(sequence), m_occurrences(occurrences), m_first(occurrences.of(symbols.front()).front()),
          m_end(end) {
        for (const std::uint32_t symbol : symbols)
            if (const Positions own = occurrences.of(symbol);
                2 * (own.back() - own.front() + 1) >= m_end - m_first && !isChaotic())
                addToLevel(own);
        std::ranges::stable_sort(m_levels, {}, &Level::count);
    }

    /// Many symbols come equally often, and do not take turns.
    bool isChaotic() const { return m_strays > 16 && 2 * m_strays > m_symbols; }

    void addRepeats(std::vector<Repeat>& repeats) const {
        if (m_levels.empty())
            return;
        auto main = m_levels.begin();
        for (auto finer = main + 1; finer != m_levels.end(); ++finer)
            if (isOnlyMoreWork(*main, *finer))
                main = finer;
        repeats.push_back({Repeat::Role::Main, tiledRounds(*main)});
        const std::size_t mainPlace = repeats.size() - 1;
        std::set<std::size_t> outerTrips;
        for (const Level& level : m_levels) {
            if (level.count() >= fewestInnerRounds * main->count())
                repeats.push_back({Repeat::Role::Inner, innerRounds(level)});
            else if (main->count() >= fewestInnerRounds * level.count() && !interrupts(level, *main))
                if (const auto trips = tripsOf(main->anchor, level.anchor);
                    isRegular(trips) && trips[trips.size() / 2] > 0 &&
                    outerTrips.insert(trips[trips.size() / 2]).second)
                    repeats.push_back(
                        {Repeat::Role::Outer, grouped(repeats[mainPlace].rounds, trips[trips.size() / 2])});
        }
    }

private:
    void addToLevel(Positions own) {
        constexpr std::size_t mostLevels = 256;
        ++m_symbols;
        bool isStray = false;
        for (Level& level : m_levels) {
            if (std::max(own.size(), level.count()) - std::min(own.size(), level.count()) >
                own.size() / 20 + (own.size() > 8 ? 1 : 0))
                continue;
            const std::vector<std::size_t> trips = tripsOf(own, level.anchor);
            isStray = 10 * std::ranges::count(trips, 1) < 7 * std::ssize(trips);
            if (isStray)
                continue;
            ++level.symbols;
            level.last = std::max(level.last, own.back());
            if (own.front() < level.anchor[1])
                level.endOfFirst = std::max(level.endOfFirst, own.front());
            return;
        }
        m_strays += isStray ? 1 : 0;
        if (m_levels.size() < mostLevels)
            m_levels.push_back({own, 1, own.back(), own.front()});
    }

    /// Whether the rarer level comes in the middle of the other's rounds, and not between them.
    static bool interrupts(const Level& rare, const Level& often) {
        const auto next = std::ranges::upper_bound(often.anchor, rare.anchor[1]);
        return next != often.anchor.begin() &&
               rare.anchor[1] - next[-1] <= often.endOfFirst - often.anchor[0];
    }

    /// Whether the rarer level is something that some of the other's rounds do besides.
    bool isOnlyMoreWork(const Level& rare, const Level& often) const {
        const std::vector<std::size_t> trips = tripsOf(often.anchor, rare.anchor);
        const std::size_t usual = trips[trips.size() / 2];
        if (usual == 0 || often.count() <= rare.count() + rare.count() / 20)
            return false;
        const double covered =
            static_cast<double>(usualStride(often.anchor) * often.count()) / (m_end - m_first);
        if (interrupts(rare, often) && often.symbols >= rare.symbols)
            return true;
        if (rare.anchor.front() < often.anchor.front() && rare.last > often.last && rare.symbols > 1)
            return false;
        if (usual < fewestInnerRounds)
            return isRegular(trips) ? often.symbols >= 2 * rare.symbols && covered > 0.5 : covered > 0.4;
        const bool hasBodyOfItsOwn = rare.symbols >= std::max<std::size_t>(2 * often.symbols, 6);
        return covered >= (hasBodyOfItsOwn ? 0.85 : 0.6);
    }

    /// A round may begin before its anchor, with a symbol that comes several times in it.
    std::vector<Repeat::Round> tiledRounds(const Level& level) const {
        Positions opening = level.anchor;
        for (const Level& other : m_levels)
            if (other.count() > level.count() && other.anchor.front() < opening.front())
                opening = other.anchor;
        const auto trailing = opening.end() - std::ranges::upper_bound(opening, level.anchor.back());
        std::vector<Repeat::Round> rounds{{opening.front(), m_end}};
        rounds.reserve(level.count());
        auto next = opening.begin();
        for (std::size_t i = 1; i < level.count(); ++i) {
            while (next != opening.end() && *next <= level.anchor[i - 1])
                ++next;
            const std::uint32_t first =
                opening.end() - next > trailing ? std::min(next[trailing], level.anchor[i]) : level.anchor[i];
            rounds.back().end = first;
            rounds.push_back({first, m_end});
        }
        return rounds;
    }

    /// A round ends at the next, or at the first symbol of an outer loop.
    std::vector<Repeat::Round> innerRounds(const Level& level) const {
        const std::size_t longest = 2 * usualStride(level.anchor);
        std::vector<Repeat::Round> rounds;
        rounds.reserve(level.count());
        for (std::size_t i = 0; i < level.count(); ++i) {
            const std::uint32_t first = level.anchor[i],
                                next = i + 1 < level.count() ? level.anchor[i + 1] : m_end;
            std::uint32_t end = first + 1;
            while (end < next && 2 * m_occurrences.of(m_sequence[end]).size() > level.count())
                ++end;
            rounds.push_back(
                {first, end - first > longest ? first + static_cast<std::uint32_t>(longest / 2) : end});
        }
        return rounds;
    }

    static std::vector<Repeat::Round> grouped(const std::vector<Repeat::Round>& rounds, std::size_t each) {
        std::vector<Repeat::Round> groups;
        for (std::size_t first = 0; first + each <= rounds.size(); first += each)
            groups.push_back({rounds[first].first, rounds[first + each - 1].end});
        return groups;
    }

    Positions m_sequence;
    const Occurrences& m_occurrences;
    std::uint32_t m_first;
    std::uint32_t m_end;
    std::vector<Level> m_levels; ///< The rarest first.
    std::size_t m_symbols = 0;
    std::size_t m_strays = 0;
};

} // namespace

std::optional<std::vector<Repeat>> findRepeats(std::span<const std::uint32_t> symbols) {
    std::vector<Repeat> repeats;
    if (symbols.empty())
        return repeats;
    const Occurrences occurrences(symbols);
    std::vector<std::uint32_t> repeated;
    for (std::uint32_t symbol = 0; symbol < occurrences.symbolCount(); ++symbol)
        if (occurrences.of(symbol).size() >= fewestRounds)
            repeated.push_back(symbol);
    std::ranges::sort(repeated, {}, [&](std::uint32_t symbol) { return occurrences.of(symbol).front(); });
    for (auto first = repeated.begin(), next = first; first != repeated.end(); first = next) {
        std::uint32_t end = occurrences.of(*first).front() + 1;
        for (; next != repeated.end() && occurrences.of(*next).front() < end; ++next)
            end = std::max(end, occurrences.of(*next).back() + 1);
        const Phase phase(symbols, occurrences, {first, next}, end);
        if (phase.isChaotic())
            return std::nullopt;
        phase.addRepeats(repeats);
    }
    return repeats;
}

} // namespace clscope::query
