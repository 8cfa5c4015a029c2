#include "core/export/html_charts.h"

#include "core/base/round_step.h"
#include "core/model/describe.h"
#include "core/model/details.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <utility>

namespace clscope::exports {
namespace {
using namespace model;

constexpr int chartLeft = 130;
constexpr int chartColumns = 840;
constexpr int axisHeight = 24;

double columnOf(const Model& model, Nanoseconds time) {
    const double share = static_cast<double>(time) / static_cast<double>(std::max<Nanoseconds>(model.end, 1));
    return std::clamp(share, 0.0, 1.0) * chartColumns;
}

/// Wraps a plot of the given height with a time axis, the skipped parts and the marks of failed calls.
std::string timeChart(const Model& model, std::string_view title, int height, std::string_view plot) {
    std::string svg = fmt::format(R"(<svg class="chart" role="img" aria-label="{}" viewBox="0 -10 1000 {}">)",
                                  title, height + axisHeight + 10);
    const auto step = static_cast<Nanoseconds>(roundStep(std::max(static_cast<double>(model.end) / 10, 1.0)));
    for (Nanoseconds tick = 0; tick <= model.end / step; ++tick)
        svg += fmt::format(
            R"(<path class="grid" d="M{0:.0f} 0V{1}"/><text x="{0:.0f}" y="{2}" text-anchor="middle">{3}</text>)",
            chartLeft + columnOf(model, tick * step), height, height + 18,
            tick == 0 ? "0" : formatDuration(tick * step));
    svg += plot;
    for (const Skip& skip : model.skips) {
        const double left = columnOf(model, skip.from);
        svg += fmt::format(R"(<rect class="skip" x="{:.1f}" width="{:.1f}" height="{}">)"
                           "<title>Skipped: {}</title></rect>",
                           chartLeft + left, columnOf(model, skip.to.value_or(model.end)) - left, height,
                           counted(skip.calls, "call"));
    }
    int marked = -1;
    for (const CallId call : model.failedCalls)
        if (const int column = static_cast<int>(columnOf(model, model[call].start)); column != marked) {
            svg += fmt::format(R"(<path class="failure" d="M{} -1l-4 -8h8z"/>)", chartLeft + column);
            marked = column;
        }
    return svg + "</svg>";
}

std::string chartLabel(double y, std::string_view text) {
    return fmt::format(R"(<text x="{}" y="{:.0f}" text-anchor="end">{}</text>)", chartLeft - 8, y + 4,
                       escapeHtml(text));
}

/// The share of each column's time that spans cover.
class Occupancy {
public:
    void add(double from, double to) {
        for (int column = static_cast<int>(from); column <= to && column < chartColumns; ++column)
            m_shares[column] +=
                std::max(std::min<double>(to, column + 1) - std::max<double>(from, column), 1e-9);
    }

    std::string path(std::string_view style, int bottom, int height) const {
        std::string outline = fmt::format("M{} {}", chartLeft, bottom);
        int drawn = 0;
        for (int column = 0; column < chartColumns; ++column) {
            const double share = std::min(m_shares[column], 1.0);
            const int filled = share > 0 ? std::max(2, static_cast<int>(std::lround(share * height))) : 0;
            if (std::exchange(drawn, filled) != filled)
                outline += fmt::format("H{}V{}", chartLeft + column, bottom - filled);
        }
        return fmt::format(R"(<path class="{}" d="{}H{}V{}z"/>)", style, outline, chartLeft + chartColumns,
                           bottom);
    }

private:
    std::array<double, chartColumns> m_shares{};
};

/// From the series' first step, since nothing was measured before it, until `end`.
std::string seriesPath(const Model& model, const Series& series, Nanoseconds end, std::string_view style,
                       int height, double top) {
    if (series.steps().empty())
        return {};
    const int first = static_cast<int>(columnOf(model, series.steps()[0].time));
    const int last = static_cast<int>(std::ceil(columnOf(model, end)));
    std::string outline = fmt::format("M{} {}", chartLeft + first, height);
    const Nanoseconds step = model.end / chartColumns + 1;
    std::int64_t drawn = 0;
    for (int column = first; column < last; ++column) {
        const std::int64_t high = series.between(column * step, (column + 1) * step).high;
        if (std::exchange(drawn, high) != high)
            outline +=
                fmt::format("H{}V{:.1f}", chartLeft + column, height * (1 - static_cast<double>(high) / top));
    }
    return fmt::format(R"(<path class="{}" d="{}H{}V{}"/>)", style, outline, chartLeft + last, height);
}

} // namespace

std::string escapeHtml(std::string_view text) {
    std::string escaped;
    for (const char letter : text)
        switch (letter) {
        case '&': escaped += "&amp;"; break;
        case '<': escaped += "&lt;"; break;
        case '>': escaped += "&gt;"; break;
        case '"': escaped += "&quot;"; break;
        case '\'': escaped += "&#39;"; break;
        default: escaped += letter;
        }
    return escaped;
}

std::string activityChart(const Model& model) {
    constexpr int rowHeight = 26;
    constexpr int mostOfAKind = 16;
    std::string plot;
    int rows = 0;
    const auto addRow = [&](const std::string& name, std::string_view style, const Occupancy& busy) {
        ++rows;
        plot += chartLabel((rows - 0.5) * rowHeight, name) +
                busy.path(style, rows * rowHeight - 2, rowHeight - 6);
    };

    for (const ThreadId id : model.threads.ids() | std::views::take(mostOfAKind)) {
        Occupancy busy;
        for (const Column<CallId>& lane : model[id].lanes | std::views::take(1))
            for (const std::size_t row : lane.ids())
                busy.add(columnOf(model, model[lane[row]].start), columnOf(model, model.endOf(lane[row])));
        addRow(nameOf(model, id), "host", busy);
    }
    const int threadRows = rows;
    std::size_t leftOut = model.threads.size() - threadRows;
    for (const ObjectId id : model.objects.ids()) {
        if (queueOf(model, id).lanes.empty())
            continue;
        if (rows - threadRows == mostOfAKind) {
            ++leftOut;
            continue;
        }
        Occupancy busy;
        for (const Column<CommandId>& lane : queueOf(model, id).lanes)
            for (const std::size_t row : lane.ids())
                busy.add(columnOf(model, model[lane[row]].start), columnOf(model, model[lane[row]].end()));
        addRow(nameOf(model, id), "device", busy);
    }
    if (leftOut > 0)
        plot += chartLabel((rows++ + 0.5) * rowHeight, "and " + formatCount(leftOut) + " more");
    return timeChart(model, "Activity over time", rows * rowHeight, plot);
}

std::string memoryChart(const Model& model) {
    constexpr int height = 200;
    constexpr int ticks = 4;
    const auto processes = model.processes.ids() | std::views::take(16);
    std::int64_t peak = std::max<std::int64_t>(model.requestedBytes.peak().value, ticks);
    for (const ProcessId id : processes)
        peak = std::max(peak, model[id].resident.peak().value);
    const std::uint64_t top = std::bit_ceil(static_cast<std::uint64_t>(peak));

    std::string plot;
    for (int tick = 0; tick <= ticks; ++tick) {
        const int y = height - height * tick / ticks;
        plot += fmt::format(R"(<path class="grid" d="M{} {}h{}"/>)", chartLeft, y, chartColumns) +
                chartLabel(y, formatBytes(top / ticks * tick));
    }
    plot += seriesPath(model, model.requestedBytes, model.end, "requested", height, static_cast<double>(top));
    plot += seriesPath(model, model.touchedBytes, model.end, "touched", height, static_cast<double>(top));
    for (const ProcessId id : processes)
        plot += seriesPath(model, model[id].resident, model[id].end, "resident", height,
                           static_cast<double>(top));
    return timeChart(model, "Memory over time", height, plot);
}

std::string iterationChart(const query::Loop& loop) {
    constexpr int height = 110;
    const std::size_t count = loop.iterations.size(), columns = std::min<std::size_t>(count, chartColumns);
    // One stall must not flatten all the others.
    const Nanoseconds step = std::max<Nanoseconds>(
        1,
        static_cast<Nanoseconds>(roundStep(static_cast<double>(std::max<Nanoseconds>(loop.p99, 2)) * 0.6)));
    std::string outline = fmt::format("M{} {}", chartLeft, height);
    for (std::size_t column = 0; column < columns; ++column) {
        Nanoseconds longest = 0;
        for (std::size_t i = column * count / columns; i < (column + 1) * count / columns; ++i)
            longest = std::max(longest, loop.iterations[i].length());
        outline += fmt::format(
            "V{:.1f}H{}",
            height * (1 - std::min(1.0, static_cast<double>(longest) / static_cast<double>(2 * step))),
            chartLeft + (column + 1) * chartColumns / columns);
    }
    std::string svg = fmt::format(
        R"(<svg class="chart" role="img" aria-label="Length of each iteration" viewBox="0 -10 1000 {}">)",
        height + axisHeight + 10);
    for (int tick = 0; tick <= 2; ++tick)
        svg += fmt::format(R"(<path class="grid" d="M{} {}h{}"/>)", chartLeft, height - height / 2 * tick,
                           chartColumns) +
               chartLabel(height - height / 2.0 * tick, tick == 0 ? "0" : formatDuration(tick * step));
    return svg + fmt::format(R"(<path class="requested" d="{}V{}"/><text x="{}" y="{}" text-anchor="middle">)"
                             "The length of each of {}{}</text></svg>\n",
                             outline, height, chartLeft + chartColumns / 2, height + 18,
                             counted(count, "iteration"),
                             count > columns ? "; where several share a column, the longest" : "");
}

std::string shareBar(double share) {
    return fmt::format(
        R"(<svg width="140" height="10"><rect class="device" width="{:.1f}" height="10" rx="2"/></svg>)",
        std::clamp(share * 140, 1.0, 140.0));
}

std::string spreadBar(const DeviceTimes& times) {
    if (times.measured == 0)
        return {};
    const auto x = [&](Nanoseconds time) {
        return 1 + 138 * static_cast<double>(time) / static_cast<double>(std::max<Nanoseconds>(times.p99, 1));
    };
    return fmt::format(R"(<svg width="140" height="12"><path class="grid" d="M1 0v12M1 6h138"/>)"
                       R"(<path class="whisker" d="M{:.1f} 6H139"/>)"
                       R"(<path class="device" d="M{:.1f} 1H{:.1f}v10H{:.1f}z"/>)"
                       R"(<path class="whisker" d="M{:.1f} 0v12"/></svg>)",
                       x(times.min), x(times.lowerQuartile), x(times.upperQuartile), x(times.lowerQuartile),
                       x(times.median));
}

} // namespace clscope::exports
