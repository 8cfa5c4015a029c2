#include "core/twin/warps.h"

#include <algorithm>
#include <bit>
#include <map>
#include <unordered_map>
#include <utility>

namespace clscope::twin {
namespace {

constexpr std::uint32_t banks = 32, bankBytes = 4;
constexpr std::uint32_t widestAccess = 16; ///< That a compiler makes out of neighbouring small ones.
constexpr std::uint32_t longestNoted = 256;

struct Lane {
    std::uint32_t value = 0;
    std::uint32_t item = 0;
};

/// The work-items that ran a probe together.
struct Request {
    std::uint32_t round = 0;
    std::vector<Lane> lanes;
};

std::vector<Request> requestsOf(const Counters::Probe& probe, WarpNotes notes) {
    // A loop that is made of `goto` has no rounds, so its executions are matched by their order.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Lane>> byRound;
    for (std::uint32_t lane = 0; lane < warpItems; ++lane) {
        std::uint32_t lastRound = 0, repeats = 0;
        for (const auto& row : notes.subspan(probe.firstSlot, probe.slotCount)) {
            if (row[lane].round == 0)
                break;
            repeats = std::exchange(lastRound, row[lane].round) == row[lane].round ? repeats + 1 : 0;
            byRound[{lastRound, repeats}].push_back({row[lane].value, notes[0][lane].value});
        }
    }
    std::vector<Request> requests;
    requests.reserve(byRound.size());
    for (auto& [key, lanes] : byRound)
        requests.push_back({key.first, std::move(lanes)});
    return requests;
}

/// The bytes that a warp reads, or writes, in each round. Three reads of a struct's three members waste
/// nothing together, though each uses a third of what it fetches.
class UsedBytes {
public:
    void add(const Counters::Probe& probe, const Request& request) {
        for (const Lane& lane : request.lanes) {
            for (std::uint32_t done = 0, bytes = std::min(probe.bytes, longestNoted); done < bytes;) {
                const std::uint32_t at = lane.value + done;
                const std::uint32_t part = std::min(bytes - done, sectorBytes - at % sectorBytes);
                m_masks[keyOf(probe, request, at)] |= ((std::uint64_t{1} << part) - 1) << at % sectorBytes;
                done += part;
            }
        }
    }

    /// Of the `size` bytes from `at`, which is a multiple of that.
    std::uint32_t countIn(const Counters::Probe& probe, const Request& request, std::uint32_t at,
                          std::uint32_t size) const {
        return std::popcount(m_masks.at(keyOf(probe, request, at)) >> at % sectorBytes &
                             ((std::uint64_t{1} << size) - 1));
    }

private:
    static std::uint64_t keyOf(const Counters::Probe& probe, const Request& request, std::uint32_t at) {
        return std::uint64_t{request.round} << 32 | at / sectorBytes << 1 | probe.writes;
    }

    std::unordered_map<std::uint64_t, std::uint64_t> m_masks;
};

/// Where the pieces of that size begin that a request touches.
std::vector<std::uint32_t> piecesOf(const Request& request, std::uint32_t bytes, std::uint32_t size) {
    std::vector<std::uint32_t> pieces;
    for (const Lane& lane : request.lanes)
        for (std::uint32_t done = 0; done < lane.value % size + std::min(bytes, longestNoted); done += size)
            pieces.push_back(lane.value / size * size + done);
    std::ranges::sort(pieces);
    pieces.erase(std::unique(pieces.begin(), pieces.end()), pieces.end());
    return pieces;
}

std::uint64_t passesOf(const Request& request, std::uint32_t bytes) {
    std::array<std::uint32_t, banks> words{};
    for (const std::uint32_t word : piecesOf(request, bytes, bankBytes))
        ++words[word / bankBytes % banks];
    return std::ranges::max(words);
}

/// The distance between neighbours that at least half of them keep.
std::int64_t strideOf(const Request& request) {
    std::map<std::int32_t, std::size_t> counts;
    for (std::size_t i = 1; i < request.lanes.size(); ++i)
        if (const auto step = static_cast<std::int32_t>(request.lanes[i].value - request.lanes[i - 1].value);
            2 * ++counts[step] >= request.lanes.size())
            return step;
    return 0;
}

void addAccess(const Counters::Probe& probe, const Request& request, const UsedBytes& used, Sampled& sum) {
    const bool isLocal = probe.space == Space::Local;
    const std::uint32_t size = isLocal ? widestAccess : sectorBytes,
                        atOnce = isLocal ? banks * bankBytes : sectorBytes;
    const std::vector<std::uint32_t> pieces = piecesOf(request, probe.bytes, size);
    std::uint64_t usedBytes = 0;
    for (const std::uint32_t piece : pieces)
        usedBytes += used.countIn(probe, request, piece, size);
    const std::uint64_t cost = isLocal ? passesOf(request, probe.bytes) : pieces.size();
    ++sum.pattern.requests;
    sum.pattern.accesses += request.lanes.size();
    sum.pattern.cost += cost;
    sum.pattern.leastCost += std::min(cost, (usedBytes + atOnce - 1) / atOnce);
    if (cost > sum.worst) {
        sum.worst = cost;
        sum.pattern.stride = strideOf(request);
        sum.pattern.item = request.lanes.front().item;
    }
}

void addAtomic(const Request& request, Sampled& sum) {
    const std::size_t addresses = piecesOf(request, 1, 1).size();
    ++sum.pattern.requests;
    sum.pattern.accesses += request.lanes.size();
    sum.pattern.cost += request.lanes.size();
    sum.pattern.leastCost += addresses;
    if (request.lanes.size() - addresses > sum.worst) {
        sum.worst = request.lanes.size() - addresses;
        sum.pattern.item = request.lanes.front().item;
    }
}

void addBranch(const Request& request, Sampled& sum) {
    for (std::uint32_t way = 0; way < sum.arms.size(); ++way) {
        const auto taking = std::ranges::count(request.lanes, way, &Lane::value);
        const auto waiting = std::ssize(request.lanes) - taking;
        if (taking == 0)
            continue;
        sum.arms[way].taking += static_cast<double>(taking);
        sum.arms[way].waiting += static_cast<double>(waiting);
        if (waiting > 0 && std::exchange(sum.worst, 1) == 0)
            sum.pattern.item = std::ranges::find_if(request.lanes, [way](const Lane& lane) {
                                   return lane.value != way;
                               })->item;
    }
}

/// A warp goes round as often as its slowest work-item. Only each one's mean is known, so this errs low.
void addLoop(const Counters::Probe& probe, WarpNotes notes, Sampled& sum) {
    const auto& row = notes[probe.firstSlot];
    double most = 0;
    for (const Counters::Note& note : row)
        if (const std::uint32_t arrivals = note.round >> 1)
            most = std::max(most, static_cast<double>(note.value) / arrivals);
    for (std::uint32_t lane = 0; lane < warpItems; ++lane) {
        const double waiting = std::max(most * (row[lane].round >> 1) - row[lane].value, 0.0);
        sum.arms[0].taking += row[lane].value;
        sum.arms[0].waiting += waiting;
        if (static_cast<std::uint64_t>(waiting) > sum.worst) {
            sum.worst = static_cast<std::uint64_t>(waiting);
            sum.pattern.item = notes[0][lane].value;
        }
    }
}

} // namespace

void addWarp(const Counters& counters, WarpNotes notes, std::vector<Sampled>& sums) {
    using Kind = Counters::Probe::Kind;
    std::vector<std::vector<Request>> requests(sums.size());
    UsedBytes used;
    for (std::size_t i = 0; i < sums.size(); ++i) {
        const Counters::Probe& probe = counters.probes[i];
        sums[i].arms.resize(probe.arms.size());
        if (probe.kind == Kind::Loop)
            addLoop(probe, notes, sums[i]);
        else
            requests[i] = requestsOf(probe, notes);
        for (const Request& request : requests[i]) {
            if (probe.kind == Kind::Branch)
                addBranch(request, sums[i]);
            else if (probe.isAtomic)
                addAtomic(request, sums[i]);
            else
                used.add(probe, request);
        }
    }
    for (std::size_t i = 0; i < sums.size(); ++i)
        for (const Request& request : requests[i])
            if (counters.probes[i].kind == Kind::Access && !counters.probes[i].isAtomic)
                addAccess(counters.probes[i], request, used, sums[i]);
}

} // namespace clscope::twin
