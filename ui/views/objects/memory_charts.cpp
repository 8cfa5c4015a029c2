#include "ui/views/objects/memory_charts.h"

#include "core/api/names.h"
#include "core/api/opencl.h"
#include "core/model/skips.h"
#include "ui/charts/fact_sheet.h"
#include "ui/charts/marks.h"
#include "ui/charts/outline.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/wording.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QToolButton>

#include <cmath>
#include <set>

namespace clscope::ui {
using namespace model;

namespace {

constexpr int mostResidentCurves = 16;

Curve styled(Curve curve, const QString& name, Ink ink, Curve::Style style) {
    return {name, std::move(ink), style, std::move(curve.x), std::move(curve.y)};
}

Ink inkOf(Measure measure) {
    return [measure] { return colorOf(measure); };
}

/// The different sizes of global memory among the devices in use, the smallest first.
std::set<std::uint64_t> deviceLimits(const Model& model) {
    std::set<std::uint64_t> limits;
    for (const std::size_t device : model.devices.ids())
        limits.insert(model.devices[device].number(CL_DEVICE_GLOBAL_MEM_SIZE));
    limits.erase(0);
    return limits;
}

} // namespace

MemoryCharts::MemoryCharts(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_bytes(new Chart("Memory", Unit::Duration, Unit::Bytes)),
      m_counts(new Chart("Live objects", Unit::Duration, Unit::Count)), m_resident(new QCheckBox("Resident")),
      m_toLimit(new QCheckBox("Scale to the device")) {

    m_resident->setToolTip("The process's resident size, which includes the driver and its compiler");
    m_toLimit->setToolTip("Make the device's global memory the top of the chart");
    for (const QCheckBox* box : {m_resident, m_toLimit})
        connect(box, &QCheckBox::toggled, this, &MemoryCharts::redraw);
    auto* fit = new QToolButton;
    fit->setText("Fit");
    fit->setAutoRaise(true);
    fit->setToolTip("Show the whole session");
    connect(fit, &QToolButton::clicked, this, [this] {
        m_zoom.reset();
        redraw();
    });
    m_fit = fit;

    m_counts->setHeading("Live objects");
    m_bytes->setEmptyText("Memory over time appears with the first OpenCL call.");
    m_counts->setEmptyText("No object has been created.");
    connectChart(*m_bytes);
    connectChart(*m_counts);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(
        titleStrip(new Caption("Click: what is alive then    Drag: a time range    Ctrl+wheel: zoom",
                               Caption::Style::Muted),
                   {m_fit, m_resident, m_toLimit}));
    auto* plots = new QHBoxLayout;
    plots->addWidget(m_bytes, 1);
    plots->addWidget(m_counts, 1);
    layout->addLayout(plots, 1);
}

void MemoryCharts::connectChart(Chart& chart) {
    chart.setSelectable(true);
    chart.setDescriber([this](double time) { return describe(time); });
    connect(&chart, &Chart::selected, this, [this](double from, double to) {
        m_workspace.navigation().setRange({std::llround(from), std::llround(to)});
    });
    connect(&chart, &Chart::selectionCleared, this, [this] { m_workspace.navigation().setRange({}); });
    connect(&chart, &Chart::clicked, this, [this](double time) {
        if (const std::optional<FailureGroup> failure = failureNear(time))
            m_workspace.navigation().select(failure->first);
        else
            m_workspace.navigation().setCursor(std::llround(time));
        emit momentChosen();
    });
    connect(&chart, &Chart::zoomed, this, [this, &chart] {
        m_zoom = chart.xRange() == whole() ? std::nullopt : std::optional(chart.xRange());
        redraw();
    });
}

void MemoryCharts::refresh(Changes changes) {
    if (changes & Change::Session)
        m_zoom.reset();
    if (changes.testAnyFlags(Change::Growth | Change::Range))
        redraw();
}

void MemoryCharts::setPart(const QString& name, std::optional<Series> series) {
    if (!series && !m_part)
        return;
    m_partName = name;
    m_part = std::move(series);
    redraw();
}

void MemoryCharts::setMoment(Nanoseconds time) {
    for (Chart* chart : {m_bytes, m_counts})
        chart->setCursorAt(static_cast<double>(time));
}

void MemoryCharts::resizeEvent(QResizeEvent*) {
    redraw();
}

Interval MemoryCharts::whole() const {
    return {0, static_cast<double>(std::max<Nanoseconds>(m_workspace.model().end, 100))};
}

/// The upper edge of the series, so that no peak is lost.
Curve MemoryCharts::curveOf(const Series& series, Interval view) const {
    Curve curve;
    for (const Level& level :
         outlineOf(series, std::llround(view.from), std::llround(view.to), width() / 2)) {
        curve.x.append(static_cast<double>(level.time));
        curve.y.append(static_cast<double>(level.high));
    }
    if (!curve.y.empty()) {
        curve.x.append(view.to);
        curve.y.append(curve.y.back());
    }
    return curve;
}

void MemoryCharts::redraw() {
    const Model& model = m_workspace.model();
    const Interval view = m_zoom.value_or(whole());
    drawBytes(view);
    drawCounts(view);

    std::vector<double> marks;
    for (const FailureGroup& group :
         failuresIn(model, std::llround(view.from), std::llround(view.to), width() / 6))
        marks.push_back(static_cast<double>(model[group.first].start));
    m_bytes->setMarks(std::move(marks));
    std::vector<Interval> skips;
    skips.reserve(model.skips.size());
    for (const Skip& skip : model.skips)
        skips.push_back({static_cast<double>(skip.from), static_cast<double>(skip.to.value_or(model.end))});
    const TimeRange range = m_workspace.navigation().range();
    for (Chart* chart : {m_bytes, m_counts}) {
        chart->setSkips(skips);
        chart->setXRange(view);
        chart->setZoomBounds(whole());
        chart->setSelection(range == TimeRange() ? std::nullopt
                                                 : std::optional(Interval{static_cast<double>(range.from),
                                                                          static_cast<double>(range.to)}));
    }
    m_fit->setEnabled(m_zoom.has_value());
}

void MemoryCharts::drawBytes(Interval view) {
    using enum Curve::Style;
    const Model& model = m_workspace.model();
    if (model.calls.empty())
        return m_bytes->setCurves({});
    const auto named = [](const char* name, const Series& series) {
        return qt(name + (", peak " + formatBytes(series.peak().value)));
    };
    std::vector<Curve> curves{styled(curveOf(model.requestedBytes, view),
                                     named("requested", model.requestedBytes), inkOf(Measure::Requested),
                                     Area),
                              styled(curveOf(model.touchedBytes, view), named("touched", model.touchedBytes),
                                     inkOf(Measure::Touched), Area)};
    for (const ProcessId id :
         model.processes.ids() | std::views::take(m_resident->isChecked() ? mostResidentCurves : 0)) {
        const Process& process = model[id];
        const QString name = model.processes.size() == 1 ? named("resident", process.resident)
                             : id.index() == 0           ? "resident, of each process"
                                                         : "";
        if (process.resident.steps().empty())
            continue;
        const Interval life{std::max(view.from, static_cast<double>(process.resident.steps()[0].time)),
                            std::min(view.to, static_cast<double>(process.end))};
        curves.push_back(styled(curveOf(process.resident, life), name, inkOf(Measure::Resident), Steps));
    }
    if (m_part)
        curves.push_back(styled(curveOf(*m_part, view), m_partName, [] { return theme::series(1); }, Area));
    m_bytes->setCurves(std::move(curves));

    const std::set<std::uint64_t> limits = deviceLimits(model);
    m_toLimit->setEnabled(!limits.empty());
    if (limits.empty())
        return m_bytes->setLimit(std::nullopt);
    const auto limit = static_cast<double>(*limits.begin());
    const auto peak = static_cast<double>(model.requestedBytes.peak().value);
    const QString name =
        (limits.size() == 1 ? "device limit " : "smallest device limit ") + qt(formatBytes(*limits.begin()));
    m_bytes->setLimit(limit,
                      peak < limit / 100
                          ? name
                          : QString("%1, %2% at the peak").arg(name).arg(100 * peak / limit, 0, 'f', 0));
    if (m_toLimit->isChecked())
        m_bytes->setYRange({0, 1.08 * std::max(limit, peak)});
}

void MemoryCharts::drawCounts(Interval view) {
    std::vector<Curve> curves;
    for (std::size_t index = 0; index < api::objectKindCount; ++index) {
        const auto kind = static_cast<api::ObjectKind>(index);
        if (const KindTotals& totals = m_workspace.model()[kind]; totals.created > 0)
            curves.push_back(styled(
                curveOf(totals.alive, view), qt(api::kindName(kind)), [kind] { return theme::colorOf(kind); },
                Curve::Style::Steps));
    }
    m_counts->setCurves(std::move(curves));
}

std::optional<FailureGroup> MemoryCharts::failureNear(double time) const {
    const Interval view = m_bytes->xRange();
    const double reach = 5 * (view.to - view.from) / std::max(width(), 1);
    const auto groups =
        failuresIn(m_workspace.model(), std::llround(time - reach), std::llround(time + reach), 1);
    return groups.empty() ? std::nullopt : std::optional(groups.front());
}

QString MemoryCharts::describe(double time) const {
    const Model& model = m_workspace.model();
    const Nanoseconds moment = std::llround(time);
    FactSheet sheet("At " + formatMoment(moment).toStdString());
    if (const std::optional<FailureGroup> failure = failureNear(time))
        sheet.addWarning(ui::describe(model, *failure));
    if (keptParts(model, {moment, moment + 1}).empty() && moment < model.end)
        sheet.addWarning("Skipped: short-lived objects are not counted.");
    sheet.add("Requested", formatBytes(model.requestedBytes.at(moment)));
    sheet.add("Touched", formatBytes(model.touchedBytes.at(moment)));
    std::int64_t resident = 0;
    for (const ProcessId id : model.processes.ids())
        resident += moment <= model[id].end ? model[id].resident.at(moment) : 0;
    sheet.add("Resident", resident > 0 ? formatBytes(resident) : "");
    std::string alive;
    for (std::size_t kind = 0; kind < api::objectKindCount; ++kind)
        if (const std::int64_t count = model.kinds[kind].alive.at(moment); count > 0)
            alive += (alive.empty() ? "" : ", ") +
                     counted(count, api::kindName(static_cast<api::ObjectKind>(kind)));
    sheet.add("Alive", alive);
    return sheet.html();
}

} // namespace clscope::ui
