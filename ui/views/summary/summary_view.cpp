#include "ui/views/summary/summary_view.h"

#include "core/api/names.h"
#include "core/findings/coverage.h"

#include "core/model/describe.h"

#include "core/query/tracing_cost.h"
#include "ui/charts/marks.h"
#include "ui/state/page.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/views/summary/bar_list.h"
#include "ui/views/summary/time_card.h"
#include "ui/widgets/finding_rows.h"
#include "ui/widgets/links.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/rich_text.h"
#include "ui/widgets/run_again.h"
#include "ui/widgets/wording.h"

#include <QBoxLayout>
#include <QDateTime>

#include "core/report/attachments.h"
#include <QPushButton>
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

QString endingOf(const Model& model, const char* subject, bool live) {
    const auto& ending = model.ending;
    const bool stopped = ending && ending->stopCause != session::StopCause::None;
    const char* style = !ending || stopped ? "warning" : ending->exitCode == 0 ? "good" : "error";
    QStringList details;
    if (model.recording.startedAt != 0)
        details << QDateTime::fromSecsSinceEpoch(model.recording.startedAt).toString("yyyy-MM-dd HH:mm");
    if (model.processes.size() > 1)
        details << qt(counted(model.processes.size(), "process"));
    if (const std::string options = query::instrumentingOptions(model.recording); !options.empty())
        details << html::text("times instrumented by " + options);
    if (const std::string carried = report::describeAttachments(model.attachments); !carried.empty())
        details << html::text("carries " + carried);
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
      m_findings(new RichText(workspace, RichText::Height::Fits)), m_time(new TimeCard(workspace)),
      m_kernels(new BarList(workspace)), m_objects(new BarList(workspace)),
      m_functions(new BarList(workspace)), m_cost(new Caption({}, Caption::Style::Muted)),
      m_sampling(workspace), m_adding(workspace), m_costing(workspace) {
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
    headline->addLayout(makeOffers());
    page.addLayout(headline);
    page.addWidget(m_time);
    page.addWidget(m_findingsCard = cardOf("Findings", m_findings));
    m_page = &page;
    page.addLayout(
        sideBySide({tileOf("Run time", m_wall), tileOf("OpenCL calls", m_calls),
                    tileOf("Kernel launches", m_launches), tileOf("Peak memory requested", m_memory)}));
    page.addLayout(sideBySide({cardOf("Top kernels", m_kernels), cardOf("Time in calls", m_functions)}));
    page.addWidget(cardOf("Objects alive", m_objects));
    page.addWidget(m_cost);
    page.addStretch();
}

QLayout* SummaryView::makeOffers() {
    auto* row = new QHBoxLayout;
    row->setContentsMargins(0, 4, 0, 0);
    row->setSpacing(8);
    for (const RunMode mode : {RunMode::Plain, RunMode::Checked, RunMode::Profiled, RunMode::WithData})
        row->addWidget(m_offers[mode] = runAgainButton(workspace(), mode));
    row->addStretch();
    return row;
}

void SummaryView::forget() {
    m_overview.reset();
    m_time->present(nullptr);
    m_cost->clear();
    m_findings->setContent({});
}

void SummaryView::refresh(Changes changes) {
    for (const auto& [mode, offer] : m_offers)
        offer->setVisible(lacksRun(workspace(), mode));
    if (changes & (Change::Findings | Change::Range | Change::Filtered))
        showFindings();
    if (changes & Change::Growth) {
        restyle();
        m_costing.start(
            [](const Model& model, const std::stop_token&) { return query::describeTracingCost(model); },
            [this](const std::string& cost) { m_cost->setText(qt(cost)); }, paceFor(changes));
    }
    if (changes & (Change::Growth | Change::Range | Change::Filtered))
        addUp(paceFor(changes));
}

/// A large session first gets an estimate, and then the exact figures. A live one gets those when it ends.
void SummaryView::addUp(BackgroundTask::Pace pace) {
    const TimeRange range = navigation().range();
    const query::Filter filter = navigation().filter();
    const auto take = [this](query::Overview overview) {
        m_overview = std::move(overview);
        restyle();
    };
    m_adding.cancel();
    m_sampling.start(
        [range, filter](const Model& model, const std::stop_token& stop) {
            std::optional<query::Overview> estimate = query::sampleOverview(model, range, filter);
            return estimate ? *std::move(estimate) : query::takeOverview(model, range, filter, stop);
        },
        [this, range, filter, take](query::Overview overview) {
            if (overview.sampled && !session().isLive())
                m_adding.start(
                    [range, filter](const Model& model, const std::stop_token& stop) {
                        return query::takeOverview(model, range, filter, stop);
                    },
                    take);
            take(std::move(overview));
        },
        pace);
}

/// Marks a figure that comes from a sample. The totals of the calls of a whole session are always exact.
std::string SummaryView::figure(const std::string& text) const {
    return m_overview->sampled && m_overview->narrowed ? "≈ " + text : text;
}

void SummaryView::restyle() {
    showCounts();
    m_time->present(m_overview ? &*m_overview : nullptr);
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

    const TimeRange range = navigation().range();
    const Nanoseconds to = std::min(range.to, model().end);
    const auto peakOf = [&](const Series& series) {
        return range == TimeRange() ? series.peak().value : series.between(range.from, to).high;
    };
    std::int64_t resident = 0;
    for (const ProcessId process : model().processes.ids())
        resident = std::max(resident, peakOf(model()[process].resident));
    m_wall.set(formatDuration(std::max<Nanoseconds>(to - range.from, 0)),
               range == TimeRange() ? "on " + counted(model().threads.size(), "thread")
                                    : "of " + formatDuration(model().end));
    m_memory.set(formatBytes(peakOf(model().requestedBytes)), formatBytes(peakOf(model().touchedBytes)) +
                                                                  " touched, " + formatBytes(resident) +
                                                                  " resident");
    if (!m_overview) {
        m_calls.set("…", {});
        return m_launches.set("…", {});
    }
    const query::CallTotals& calls = m_overview->calls;
    std::uint64_t launches = 0;
    for (const KernelStatistics& kernel : m_overview->kernels)
        launches += kernel.times.count;
    m_calls.set(figure(formatCount(calls.count)),
                figure(calls.failed == 0 ? "none failed" : formatCount(calls.failed) + " failed"));
    m_launches.set((m_overview->sampled ? "≈ " : "") + formatCount(launches),
                   "of " + counted(m_overview->kernels.size(), "kernel"));
}

void SummaryView::showFindings() {
    const std::vector<FindingInRun> all = passingFindings(workspace());
    constexpr std::size_t shown = 4;
    // An error matters more than speed, so the findings then come first.
    const int place = !all.empty() && all.front().finding->severity == findings::Severity::Error ? 1 : 2;
    if (m_page->indexOf(m_findingsCard) != place) {
        m_page->removeWidget(m_findingsCard);
        m_page->insertWidget(place, m_findingsCard);
    }
    const OpenSession& judged = workspace().runs().judgedRun(session());
    const QString gaps = gapParagraphs(workspace());
    if (all.empty() && !workspace().runs().findings().empty())
        m_findings->setContent(html::span("muted", "None passes the filter and the time range.") + gaps);
    else if (all.empty())
        m_findings->setContent(html::span("muted", !session().isAnalyzed() ? "Looking…"
                                                   : session().isLive()    ? "None so far."
                                                   : model().callCount == 0
                                                       ? "There is no call to check."
                                                       : html::text(describeNoFindings(judged.coverage()))) +
                               gaps);
    else
        m_findings->setContent(
            findingTable(workspace(), std::span(all).first(std::min(shown, all.size())), false) +
            (all.size() > shown
                 ? html::paragraph(html::anchor(linkTo(Page::Findings), "Show all: " + tallyOf(all)))
                 : "") +
            gaps);
}

void SummaryView::showKernels() {
    if (!m_overview)
        return m_kernels->setItems({});
    Nanoseconds total = 0;
    for (const KernelStatistics& kernel : m_overview->kernels)
        total += kernel.times.total;
    std::vector<BarList::Item> items;
    for (const KernelStatistics& kernel : m_overview->kernels | std::views::take(topCount)) {
        Cell cell = cells::totalDeviceTime(kernel.times, total, colorOfKernel(kernel.kernel));
        cell.link = linkTo(kernel.kernel);
        cell.tooltip =
            m_overview->sampled
                ? "An estimate from a part of the session"
                : qt(kernel.name + ": " + counted(kernel.times.count, "launch") + ". ") + cell.tooltip;
        items.push_back({qt(kernel.name), cell});
    }
    m_kernels->setItems(items, m_overview->narrowed ? "No launch is left." : "No kernel was launched.");
}

void SummaryView::showCalls() {
    if (!m_overview)
        return m_functions->setItems({});
    const query::CallTotals& calls = m_overview->calls;
    std::vector<std::size_t> functions(api::functionCount);
    std::iota(functions.begin(), functions.end(), 0);
    std::erase_if(functions, [&](std::size_t function) { return calls.countByFunction[function] == 0; });
    std::ranges::sort(functions, std::greater(),
                      [&](std::size_t function) { return calls.timeByFunction[function]; });
    std::vector<BarList::Item> items;
    for (const std::size_t function : functions | std::views::take(topCount)) {
        const api::Signature& signature = api::signatures[function];
        const Nanoseconds time = calls.timeByFunction[function];
        items.push_back({qt(signature.name),
                         {.text = qt(figure(formatDuration(time))),
                          .link = linkToSearch(Page::Calls, signature.name),
                          .tooltip = qt(figure(counted(calls.countByFunction[function], "call"))),
                          .bar = static_cast<double>(time) /
                                 static_cast<double>(std::max<Nanoseconds>(m_overview->span, 1)),
                          .barColor = theme::colorOf(signature.effect.role)}});
    }
    m_functions->setItems(items, m_overview->narrowed ? "No call is left." : "No call was made.");
}

void SummaryView::showObjects() {
    std::vector<BarList::Item> items;
    for (std::size_t index = 0; const KindTotals& totals : model().kinds) {
        const auto kind = static_cast<api::ObjectKind>(index++);
        const std::int64_t alive = totals.alive.at(navigation().range().to);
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
