#include "core/lab/tuning/search.h"

#include "core/base/words.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace clscope::lab {
namespace {

constexpr std::size_t openingVariants = 12;
constexpr std::size_t treeCount = 32;
constexpr std::size_t splitsTried = 8;
constexpr std::size_t maxCandidates = 4096;
constexpr std::size_t maxObservations = 1024;

struct Observation {
    std::vector<float> coordinates;
    double speed;
};

class RegressionTree {
public:
    RegressionTree(std::vector<const Observation*> observations, std::mt19937_64& random) {
        grow(observations, random);
    }

    double predict(const std::vector<float>& coordinates) const {
        const Node* node = m_nodes.data();
        while (node->below != 0)
            node = &m_nodes[node->split.isBelow(coordinates) ? node->below : node->above];
        return node->mean;
    }

private:
    using Group = std::span<const Observation*>;

    /// Coordinates are logarithms, so a sum of two stands for a product, and a difference for a ratio.
    struct Split {
        std::size_t first = 0;
        std::size_t second = 0;
        float secondWeight = 0;
        float threshold = 0;

        float valueAt(const std::vector<float>& point) const {
            return point[first] + secondWeight * point[second];
        }
        bool isBelow(const std::vector<float>& point) const { return valueAt(point) <= threshold; }
    };

    struct Node {
        double mean = 0;
        Split split;
        std::size_t below = 0; ///< Zero in a leaf.
        std::size_t above = 0;
    };

    static Split randomSplit(Group group, std::mt19937_64& random) {
        const std::size_t axes = group[0]->coordinates.size();
        constexpr std::array<float, 4> weights{0, 0, 1, -1};
        Split split{random() % axes, random() % axes, weights[random() % weights.size()]};
        float low = std::numeric_limits<float>::max();
        float high = -low;
        for (const Observation* observation : group) {
            low = std::min(low, split.valueAt(observation->coordinates));
            high = std::max(high, split.valueAt(observation->coordinates));
        }
        split.threshold = std::lerp(low, high, static_cast<float>(random() % 1024) / 1024);
        return split;
    }

    /// Larger for a split that leaves less squared error; nothing for one with an empty side.
    static std::optional<double> meritOf(const Split& split, Group group) {
        std::array<double, 2> sums{};
        std::array<double, 2> counts{};
        for (const Observation* observation : group) {
            const std::size_t side = split.isBelow(observation->coordinates) ? 0 : 1;
            sums[side] += observation->speed;
            ++counts[side];
        }
        if (counts[0] == 0 || counts[1] == 0)
            return std::nullopt;
        return sums[0] * sums[0] / counts[0] + sums[1] * sums[1] / counts[1];
    }

    std::size_t grow(Group group, std::mt19937_64& random) {
        const std::size_t index = m_nodes.size();
        m_nodes.emplace_back();
        Node node;
        for (const Observation* observation : group)
            node.mean += observation->speed / static_cast<double>(group.size());
        std::optional<double> best;
        for (std::size_t attempt = 0; group.size() > 1 && attempt < splitsTried; ++attempt) {
            const Split split = randomSplit(group, random);
            if (const std::optional<double> merit = meritOf(split, group); merit > best) {
                best = merit;
                node.split = split;
            }
        }
        if (best) {
            const auto above = std::ranges::partition(group, [&](const Observation* observation) {
                return node.split.isBelow(observation->coordinates);
            });
            node.below = grow(group.first(group.size() - above.size()), random);
            node.above = grow(group.last(above.size()), random);
        }
        m_nodes[index] = node;
        return index;
    }

    std::vector<Node> m_nodes;
};

/// By how much a variant can be expected to beat the best, if the trees' answers are spread normally.
double expectedGain(const std::vector<RegressionTree>& forest, const std::vector<float>& coordinates,
                    double best) {
    double sum = 0;
    double squares = 0;
    for (const RegressionTree& tree : forest) {
        const double speed = tree.predict(coordinates);
        sum += speed;
        squares += speed * speed;
    }
    const double mean = sum / treeCount;
    const double deviation = std::sqrt(std::max(squares / treeCount - mean * mean, 1e-6));
    const double lead = (mean - best) / deviation;
    return deviation * (lead * std::erfc(-lead / std::numbers::sqrt2) / 2 +
                        std::exp(-lead * lead / 2) / std::sqrt(2 * std::numbers::pi));
}

/// The logarithms of sizes, and of a local size's work-items. Other values go by their place in the list.
std::vector<float> positionsOf(const VariantSpace::Axis& axis) {
    std::vector<float> positions;
    for (const std::string& value : axis.values) {
        double size = 1;
        for (const std::string& factor : split(value, ",x"))
            size *= static_cast<double>(parseCount(factor).value_or(0));
        positions.push_back(static_cast<float>(std::log2(size)));
    }
    if (!std::ranges::all_of(positions, [](float position) { return std::isfinite(position); }))
        std::iota(positions.begin(), positions.end(), 0);
    return positions;
}

} // namespace

Search::Search(const VariantSpace& space, Strategy strategy, std::uint64_t seed)
    : m_space(space), m_strategy(strategy), m_random(seed), m_taken(space.size()) {
    for (const VariantSpace::Axis& axis : space.axes())
        m_positions.push_back(positionsOf(axis));
}

std::optional<std::size_t> Search::next() {
    if (m_takenCount == m_taken.size())
        return std::nullopt;
    std::size_t variant = m_firstUntaken;
    if (m_strategy == Strategy::Guided && m_speeds.size() >= openingVariants && m_speeds[0].first > 0)
        variant = mostPromising();
    else if (m_strategy != Strategy::All)
        variant = randomUntaken();
    take(variant);
    return variant;
}

void Search::take(std::size_t variant) {
    m_takenCount += m_taken[variant] ? 0 : 1;
    m_taken[variant] = true;
    while (m_firstUntaken < m_taken.size() && m_taken[m_firstUntaken])
        ++m_firstUntaken;
}

void Search::record(std::size_t variant, std::optional<double> time) {
    take(variant);
    const std::pair entry(time ? 1 / std::max(*time, 1.0) : 0, variant);
    m_speeds.insert(std::ranges::upper_bound(m_speeds, entry, std::greater()), entry);
}

std::vector<float> Search::coordinatesOf(std::size_t variant) const {
    std::vector<float> coordinates(m_positions.size());
    for (std::size_t axis = 0; axis < coordinates.size(); ++axis)
        coordinates[axis] = m_positions[axis][m_space.choicesOf(variant)[axis]];
    return coordinates;
}

std::size_t Search::randomUntaken() {
    for (;;)
        if (const std::size_t variant = m_random() % m_taken.size(); !m_taken[variant])
            return variant;
}

/// All that are left, or else a random share of them and the neighbours of the fastest.
std::vector<std::size_t> Search::candidates() {
    const bool few = m_taken.size() - m_takenCount <= maxCandidates;
    const std::span<const std::uint16_t> fastest = m_space.choicesOf(m_speeds[0].second);
    std::vector<std::size_t> chosen;
    for (std::size_t variant = m_firstUntaken; variant < m_taken.size(); ++variant) {
        const int differences =
            std::inner_product(fastest.begin(), fastest.end(), m_space.choicesOf(variant).begin(), 0,
                               std::plus(), std::not_equal_to());
        if (!m_taken[variant] && (few || differences <= 2))
            chosen.push_back(variant);
    }
    for (std::size_t count = 0; !few && count < maxCandidates; ++count)
        chosen.push_back(randomUntaken());
    return chosen;
}

std::size_t Search::mostPromising() {
    // A long search keeps its fastest variants and an even share of the rest.
    std::vector<Observation> observations;
    const std::size_t stride = m_speeds.size() / maxObservations + 1;
    for (std::size_t rank = 0; rank < m_speeds.size(); rank += rank < maxObservations / 4 ? 1 : stride)
        observations.push_back(
            {coordinatesOf(m_speeds[rank].second), m_speeds[rank].first / m_speeds[0].first});
    std::vector<const Observation*> all(observations.size());
    std::iota(all.begin(), all.end(), observations.data());
    std::vector<RegressionTree> forest;
    while (forest.size() < treeCount)
        forest.emplace_back(all, m_random);

    std::pair<double, std::size_t> best(-1, m_firstUntaken);
    for (const std::size_t variant : candidates())
        best = std::max(best, std::pair(expectedGain(forest, coordinatesOf(variant), 1), variant));
    return best.second;
}

} // namespace clscope::lab
