#include "core/query/overview.h"

#include "core/model/skips.h"
#include "core/query/matcher.h"
#include "core/query/places.h"

#include <cmath>
#include <numeric>

namespace clscope::query {
using namespace model;

namespace {

/// A part of the range, which stands for a longer one.
struct Slice {
    TimeRange range;
    double timeWeight = 1; ///< How many times longer that is,
    double callWeight = 1; ///< and how many times more calls it has.

    Nanoseconds inTime(Nanoseconds length) const {
        return timeWeight == 1 ? length : std::llround(static_cast<double>(length) * timeWeight);
    }
    /// For what comes with each call or command.
    template <typename Number>
    Number scaled(Number value) const {
        return callWeight == 1 ? value
                               : static_cast<Number>(std::llround(static_cast<double>(value) * callWeight));
    }
};

/// The start of each of some equal parts of the range. A part with few calls is taken whole.
std::vector<Slice> slicesOf(const Model& model, Nanoseconds from, Nanoseconds to, Nanoseconds parts) {
    constexpr std::size_t callsInSlice = 1000;
    std::vector<Slice> slices;
    for (Nanoseconds part = 0; part < parts; ++part) {
        const Nanoseconds start = from + (to - from) / parts * part;
        const Nanoseconds end = part + 1 == parts ? to : start + (to - from) / parts;
        const std::size_t first = model.callsBefore(start);
        const std::size_t last = first + callsInSlice;
        const Nanoseconds cut =
            last < model.calls.size() ? std::min(std::max(model[CallId(last)].start, start + 1), end) : end;
        const auto ratio = [](auto whole, auto some) {
            return some > 0 ? static_cast<double>(whole) / static_cast<double>(some) : 1;
        };
        slices.push_back({{start, cut},
                          ratio(end - start, cut - start),
                          ratio(model.callsBefore(end) - first, model.callsBefore(cut) - first)});
    }
    return slices;
}

/// Adds up the stretches of one device.
class DeviceTally {
public:
    DeviceTally(const Model& model, const DeviceIndex::Device& device, const Matcher* matches)
        : m_model(model), m_matches(matches), m_lines(model), m_time{device.id, !device.lanes.empty()} {}

    void add(const Stretch& stretch, const Slice& slice) {
        const CallId call = stretch.call ? stretch.call : stretch.after;
        const TimeUse use = !m_matches || (call && (*m_matches)(call)) ? stretch.use : TimeUse::FilteredOut;
        const Nanoseconds length = slice.inTime(stretch.length);
        m_time.parts[static_cast<std::size_t>(use)] += length;
        m_time.estimated |= stretch.isEstimated;
        if (!isIdle(use))
            return;
        Site& site = siteOf(use, keyOf(stretch.call) << 32 | keyOf(stretch.after));
        site.sum.time += length;
        site.sum.count += slice.scaled(std::uint64_t{1});
        if (stretch.length > site.longest) {
            site.longest = stretch.length;
            site.sum = {use, site.sum.time, site.sum.count, stretch.call, stretch.after};
        }
    }

    void add(const DeviceTally& other) {
        std::ranges::transform(m_time.parts, other.m_time.parts, m_time.parts.begin(), std::plus());
        m_time.estimated |= other.m_time.estimated;
        for (const auto& sites : other.m_sites) {
            for (const auto& [key, theirs] : sites) {
                Site& site = siteOf(theirs.sum.cause, keyOf(theirs.sum.call) << 32 | keyOf(theirs.sum.after));
                const IdleSite longer = theirs.longest > site.longest ? theirs.sum : site.sum;
                site = {{longer.cause, site.sum.time + theirs.sum.time, site.sum.count + theirs.sum.count,
                         longer.call, longer.after},
                        std::max(site.longest, theirs.longest)};
            }
        }
    }

    DeviceTime result() && {
        for (const auto& sites : m_sites)
            for (const auto& [key, site] : sites)
                m_time.sites.push_back(site.sum);
        std::ranges::sort(m_time.sites, std::greater(),
                          [](const IdleSite& site) { return std::tuple(site.time, site.call, site.cause); });
        return std::move(m_time);
    }

private:
    struct Site {
        IdleSite sum;
        Nanoseconds longest = 0;
    };

    std::uint64_t keyOf(CallId call) {
        return call ? std::uint64_t{m_lines(call)} * api::functionCount +
                          static_cast<std::size_t>(m_model[call].function) + 1
                    : 0;
    }

    Site& siteOf(TimeUse use, std::uint64_t key) {
        auto& [lastKey, last] = m_last[static_cast<std::size_t>(use)];
        if (!last || lastKey != key) {
            lastKey = key;
            last = &m_sites[static_cast<std::size_t>(use)][key];
        }
        return *last;
    }

    const Model& m_model;
    const Matcher* m_matches;
    SiteLines m_lines;
    DeviceTime m_time;
    std::array<std::unordered_map<std::uint64_t, Site>, timeUseCount> m_sites;
    std::array<std::pair<std::uint64_t, Site*>, timeUseCount> m_last{};
};

void countCalls(const Model& model, const Slice& slice, const Matcher* matches, CallTotals& totals) {
    CallTotals part;
    const std::size_t end =
        slice.range.to >= model.end ? model.calls.size() : model.callsBefore(slice.range.to);
    for (std::size_t row = model.callsBefore(slice.range.from); row < end; ++row) {
        const Call& call = model[CallId(row)];
        if (matches && !(*matches)(CallId(row)))
            continue;
        ++part.countByFunction[static_cast<std::size_t>(call.function)];
        part.timeByFunction[static_cast<std::size_t>(call.function)] += call.duration.ns();
        part.failed += call.failed() ? 1 : 0;
    }
    totals.failed += slice.scaled(part.failed);
    for (std::size_t function = 0; function < api::functionCount; ++function) {
        const std::uint64_t count = slice.scaled(part.countByFunction[function]);
        totals.countByFunction[function] += count;
        totals.timeByFunction[function] += slice.scaled(part.timeByFunction[function]);
        totals.count += api::signatures[function].effect.role == api::Role::Callback ? 0 : count;
    }
}

void addKernels(const std::vector<KernelStatistics>& found, const Slice& slice,
                std::map<std::string, KernelStatistics>& byName) {
    for (const KernelStatistics& kernel : found) {
        DeviceTimes& sum =
            byName.try_emplace(kernel.name, KernelStatistics{kernel.name, kernel.kernel}).first->second.times;
        sum.count += slice.scaled(kernel.times.count);
        sum.total += slice.scaled(kernel.times.total);
        sum.measured += kernel.times.measured;
        sum.estimated = true;
    }
}

Overview overviewOf(const Model& model, TimeRange range, const Filter& filter, std::span<const Slice> slices,
                    const std::stop_token& stop) {
    Overview overview{.span = keptTime(model, range),
                      .narrowed = range != TimeRange() || !filter.empty(),
                      .sampled = slices.size() > 1};
    const Matcher matcher(model, filter);
    const Matcher* matches = filter.empty() ? nullptr : &matcher;
    const DeviceIndex index(model);
    if (!overview.sampled && filter.empty())
        overview.loops = findLoops(model, range, stop);
    const Loop* lead = overview.loops.lead();
    // The run is then walked in three parts: up to the loop, the loop, and the rest.
    const TimeRange loop = lead ? TimeRange{std::clamp(lead->range().from, range.from, range.to),
                                            std::clamp(lead->range().to, range.from, range.to)}
                                : TimeRange();
    const std::array<Slice, 3> parts{{{{range.from, loop.from}}, {loop}, {{loop.to, range.to}}}};
    std::vector<std::pair<DeviceTime, LoopTime>> devices;
    for (const DeviceIndex::Device& device : index.devices) {
        DeviceTally all(model, device, matches), startUp(model, device, matches),
            inLoop(model, device, matches);
        for (const Slice& slice : lead ? parts : slices) {
            DeviceTally& tally = &slice == parts.data() ? startUp : &slice == &parts[1] ? inLoop : all;
            if (!stop.stop_requested())
                walkDevice(model, index, device, slice.range,
                           [&](const Stretch& stretch) { tally.add(stretch, slice); });
        }
        all.add(startUp);
        all.add(inLoop);
        devices.emplace_back(std::move(all).result(),
                             LoopTime{std::move(inLoop).result(), std::move(startUp).result()});
    }
    std::ranges::stable_sort(devices, std::greater(), [](const auto& device) { return device.first.busy(); });
    for (auto& [time, loopTime] : devices) {
        overview.devices.push_back(std::move(time));
        if (lead)
            overview.loopTimes.push_back(std::move(loopTime));
    }
    if (lead && !stop.stop_requested())
        overview.loopKernels = kernelStatistics(model, lead->enqueued);
    if (stop.stop_requested())
        return overview;

    const CommandFilter keep = matches ? CommandFilter(std::cref(matcher)) : CommandFilter();
    if (overview.sampled) {
        std::map<std::string, KernelStatistics> byName;
        for (const Slice& slice : slices)
            addKernels(kernelStatistics(model, {slice.range.from, slice.range.to - 1}, keep), slice, byName);
        std::ranges::copy(byName | std::views::values, std::back_inserter(overview.kernels));
        std::ranges::stable_sort(overview.kernels, std::greater(),
                                 [](const KernelStatistics& kernel) { return kernel.times.total; });
    } else {
        overview.kernels = kernelStatistics(model, range, keep);
    }

    if (!overview.narrowed)
        overview.calls = {model.callCount, model.failedCalls.size(), model.callsByFunction,
                          model.timeByFunction};
    else
        for (const Slice& slice : slices)
            countCalls(model, slice, matches, overview.calls);
    return overview;
}

} // namespace

Nanoseconds DeviceTime::idle() const {
    Nanoseconds sum = 0;
    for (std::size_t use = 0; use < timeUseCount; ++use)
        sum += isIdle(static_cast<TimeUse>(use)) ? parts[use] : 0;
    return sum;
}

Nanoseconds DeviceTime::total() const {
    return std::accumulate(parts.begin(), parts.end(), Nanoseconds{0});
}

Overview takeOverview(const Model& model, TimeRange range, const Filter& filter,
                      const std::stop_token& stop) {
    return overviewOf(model, range, filter, std::array{Slice{range}}, stop);
}

std::optional<Overview> sampleOverview(const Model& model, TimeRange range, const Filter& filter) {
    constexpr std::size_t fewCalls = 1'000'000;
    const Nanoseconds to = std::min(range.to, model.end);
    if (model.callsBefore(to) < model.callsBefore(range.from) + fewCalls)
        return std::nullopt;
    const std::vector<TimeRange> kept = keptParts(model, range);
    std::vector<Slice> slices;
    for (const TimeRange part : kept)
        std::ranges::copy(
            slicesOf(model, part.from, part.to, std::max<Nanoseconds>(256 / std::ssize(kept), 2)),
            std::back_inserter(slices));
    return overviewOf(model, range, filter, slices, {});
}

} // namespace clscope::query
