#include "ui/views/summary/summary_view.h"

#include "core/api/names.h"
#include "core/model/describe.h"
#include "ui/state/page.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/views/summary/bar_list.h"
#include "ui/widgets/links.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/rich_text.h"
#include "ui/widgets/wording.h"

#include <QBoxLayout>
#include <QDateTime>

#include <numeric>

namespace clscope::ui {
using namespace model;

namespace {

constexpr std::size_t topCount = 5;

Card* cardOf(const QString& heading, QWidget* contents) {
    auto* card = new Card(heading);
    contents->setAccessibleName(heading);
    card->contents().addWidget(contents);
    return card;
}

QLayout* sideBySide(std::initializer_list<QWidget*> cards) {
    auto* row = new QHBoxLayout;
    for (QWidget* card : cards) {
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        row->addWidget(card, 1);
    }
    return row;
}

Cell share(Nanoseconds part, Nanoseconds whole, const QColor& color, Page page) {
    Cell cell = cells::duration(part);
    cell.bar = whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
    cell.barColor = color;
    cell.link = linkTo(page);
    return cell;
}

QString endingOf(const Model& model, const char* subject, bool live) {
    const auto& ending = model.ending;
    const bool stopped = ending && ending->stopCause != session::StopCause::None;
    const char* style = !ending || stopped ? "warning" : ending->exitCode == 0 ? "good" : "error";
    QStringList details;
    if (model.recording.startedAt != 0)
        details << QDateTime::fromSecsSinceEpoch(model.recording.startedAt).toString("yyyy-MM-dd HH:mm");
    if (model.processes.size() > 1)
        details << qt(counted(model.processes.size(), "process"));
    if (model.recording.sanitize)
        details << "sanitized";
    return "<b>" + html::span(live ? "note" : style, html::text(subject + describeEnding(model))) + "</b>" +
           html::span("muted", details.isEmpty() ? "" : " &nbsp;·&nbsp; " + details.join(" &nbsp;·&nbsp; "));
}

} // namespace

void SummaryView::Tile::set(const std::string& figureText, const std::string& noteText) const {
    figure->setText(qt(figureText));
    note->setText(qt(noteText));
    note->setToolTip(note->text());
}

SummaryView::SummaryView(Workspace& workspace, QWidget* parent)
    : View(workspace, parent), m_command(new Caption({}, Caption::Style::Title)),
      m_ending(new RichText(workspace, RichText::Height::Fits)),
      m_findings(new RichText(workspace, RichText::Height::Fits)), m_time(new BarList(workspace)),
      m_kernels(new BarList(workspace)), m_objects(new BarList(workspace)),
      m_functions(new BarList(workspace)), m_cost(new Caption({}, Caption::Style::Muted)), m_task(workspace) {
    const auto tileOf = [](const QString& name, Tile& tile) {
        auto* card = new Card({});
        tile = {new Caption({}, Caption::Style::Figure), new Caption({}, Caption::Style::Muted)};
        tile.figure->setAccessibleName(name);
        for (Caption* line : {new Caption(name, Caption::Style::Muted), tile.figure, tile.note})
            card->contents().addWidget(line);
        return card;
    };
    m_cost->setWordWrap(true);
    m_ending->setAccessibleName("Ending");

    QBoxLayout& page = fillWithPage(*this, 1280);
    auto* headline = new QVBoxLayout;
    headline->setSpacing(2);
    headline->addWidget(m_command);
    headline->addWidget(m_ending);
    page.addLayout(headline);
    page.addLayout(
        sideBySide({tileOf("Run time", m_wall), tileOf("OpenCL calls", m_calls),
                    tileOf("Kernel launches", m_launches), tileOf("Peak memory requested", m_memory)}));
    page.addWidget(cardOf("Findings", m_findings));
    page.addLayout(sideBySide({cardOf("Where the time went", m_time), cardOf("Top kernels", m_kernels)}));
    page.addLayout(sideBySide({cardOf("Time in calls", m_functions), cardOf("Objects alive", m_objects)}));
    page.addWidget(m_cost);
    page.addStretch();
}

void SummaryView::refresh(Changes changes) {
    if (changes & Change::Findings)
        showFindings();
    if (!(changes & Change::Growth))
        return;
    restyle();
    m_task.start(
        [](const Model& model, const std::stop_token&) {
            return Totals{timeBreakdown(model), kernelStatistics(model), describeTracingCost(model)};
        },
        [this](Totals totals) {
            m_totals = std::move(totals);
            restyle();
        },
        paceFor(changes));
}

void SummaryView::restyle() {
    showCounts();
    showTime();
    showKernels();
    showCalls();
    showObjects();
}

void SummaryView::showCounts() {
    m_command->setText(session().kind() == SessionKind::Lab ? "Kernel lab"
                                                            : shortCommandOf(model().recording));
    m_command->setToolTip(plainTooltip(shellWords(commandLineOf(model().recording))));
    m_ending->setContent(endingOf(model(),
                                  session().kind() == SessionKind::Lab ? "The lab's worker " : "The program ",
                                  session().isLive()));
    m_cost->setText(qt(m_totals.tracingCost));

    std::uint64_t launches = 0;
    for (const KernelStatistics& kernel : m_totals.kernels)
        launches += kernel.times.count;
    std::int64_t resident = 0;
    for (const ProcessId process : model().processes.ids())
        resident = std::max(resident, model()[process].resident.peak().value);
    const std::size_t failed = model().failedCalls.size();
    m_wall.set(formatDuration(model().end), "on " + counted(model().threads.size(), "thread"));
    m_calls.set(formatCount(model().callCount),
                failed == 0 ? "none failed" : formatCount(failed) + " failed");
    m_launches.set(formatCount(launches), "of " + counted(m_totals.kernels.size(), "kernel"));
    m_memory.set(formatBytes(model().requestedBytes.peak().value),
                 formatBytes(model().touchedBytes.peak().value) + " touched, " + formatBytes(resident) +
                     " resident");
}

void SummaryView::showFindings() {
    constexpr std::size_t shown = 4;
    const auto& all = session().findings();
    QString rows;
    for (const findings::Finding& finding : all | std::views::take(shown))
        rows += "<tr><td class='label'>" + html::icon(finding.severity) +
                "</td><td class='label' valign='top'>" +
                html::anchor(linkTo(FindingId::of(finding)), "<b>" + html::text(finding.rule) + "</b>") +
                "</td><td>" + html::text(finding.message) + " &nbsp;" + html::site(model(), finding.call) +
                "</td></tr>";
    if (all.empty())
        m_findings->setContent(html::span("muted", !session().isAnalyzed()  ? "Looking…"
                                                   : session().isLive()     ? "None so far."
                                                   : model().callCount == 0 ? "There is no call to check."
                                                                            : "No mistake was found."));
    else
        m_findings->setContent(html::table(rows) +
                               (all.size() > shown ? html::paragraph(html::anchor(
                                                         linkTo(Page::Findings), "Show all: " + tallyOf(all)))
                                                   : ""));
}

void SummaryView::showTime() {
    const TimeBreakdown& time = m_totals.time;
    const Cell unknown = cells::muted(time.wall == 0 || model().commands.empty() ? "–" : "not available");
    const auto onDevice = [&](Nanoseconds part, api::CommandKind kind, Page page) {
        Cell cell = share(part, time.wall, theme::colorOf(kind), page);
        if (time.estimated) {
            cell.text.prepend("≈ ");
            cell.tooltip = "An estimate: only a sample of the commands was timed.";
        }
        return time.deviceTimesKnown ? cell : unknown;
    };
    m_time->setItems(
        {{"Kernels", onDevice(time.kernels, api::CommandKind::Kernel, Page::Kernels)},
         {"Transfers", onDevice(time.transfers, api::CommandKind::Write, Page::Transfers)},
         {"Builds", share(time.builds, time.wall, theme::colorOf(api::Role::Build), Page::Timeline)},
         {"Host waiting",
          share(time.hostWaiting, time.wall, theme::colorOf(api::Role::Wait), Page::Timeline)},
         {"Device idle", time.deviceIdle ? share(*time.deviceIdle, time.wall,
                                                 theme::colorOf(api::Role::Query), Page::Timeline)
                                         : unknown}});
}

void SummaryView::showKernels() {
    std::vector<BarList::Item> items;
    for (const KernelStatistics& kernel : m_totals.kernels | std::views::take(topCount)) {
        Cell cell = cells::totalDeviceTime(kernel.times, m_totals.time.kernels,
                                           theme::colorOf(api::CommandKind::Kernel));
        cell.link = linkTo(kernel.kernel);
        cell.tooltip.prepend(qt(kernel.name + ": " + counted(kernel.times.count, "launch") + ". "));
        items.push_back({qt(kernel.name), cell});
    }
    m_kernels->setItems(items, "No kernel was launched.");
}

void SummaryView::showCalls() {
    const auto& times = model().timeByFunction;
    std::vector<std::size_t> functions(api::functionCount);
    std::iota(functions.begin(), functions.end(), 0);
    std::erase_if(functions, [&](std::size_t function) { return model().callsByFunction[function] == 0; });
    std::ranges::sort(functions, std::greater(), [&](std::size_t function) { return times[function]; });
    std::vector<BarList::Item> items;
    for (const std::size_t function : functions | std::views::take(topCount)) {
        const api::Signature& signature = api::signatures[function];
        Cell cell = share(times[function], model().end, theme::colorOf(signature.effect.role), Page::Calls);
        cell.link = linkToSearch(Page::Calls, signature.name);
        cell.tooltip = qt(counted(model().callsByFunction[function], "call"));
        items.push_back({qt(signature.name), cell});
    }
    m_functions->setItems(items, "No call was made.");
}

void SummaryView::showObjects() {
    std::vector<BarList::Item> items;
    for (std::size_t index = 0; const KindTotals& totals : model().kinds) {
        const auto kind = static_cast<api::ObjectKind>(index++);
        const std::int64_t alive = totals.alive.current();
        if (totals.created > 0)
            items.push_back({qt(api::kindName(kind)),
                             {.text = qt(formatCount(alive) + " of " + formatCount(totals.created)),
                              .color = alive == 0 ? theme::muted() : QColor(),
                              .link = linkToSearch(Page::Objects, api::kindName(kind)),
                              .bar = static_cast<double>(alive) / static_cast<double>(totals.created),
                              .barColor = theme::colorOf(kind)}});
    }
    m_objects->setItems(items, "No object was created.");
}

} // namespace clscope::ui
