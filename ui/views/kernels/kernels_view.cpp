#include "ui/views/kernels/kernels_view.h"

#include "core/model/details.h"
#include "core/query/commands.h"
#include "core/query/counterparts.h"
#include "core/query/matcher.h"
#include "core/report/session_tables.h"
#include "ui/charts/marks.h"
#include "ui/state/page.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/tables/listing_pane.h"
#include "ui/views/kernels/kernel_launches.h"
#include "ui/views/kernels/kernel_source.h"
#include "ui/views/kernels/roofline_chart.h"
#include "ui/widgets/finding_rows.h"
#include "ui/widgets/links.h"
#include "ui/widgets/page_tabs.h"
#include "ui/widgets/panes.h"
#include "ui/widgets/rich_text.h"
#include "ui/widgets/run_again.h"
#include "ui/widgets/wording.h"

#include <QStackedWidget>

namespace clscope::ui {
using namespace model;

namespace {

/// Those up to Max are the report's. Bound, Intensity and Rate need a profile.
enum class KernelColumn : std::uint8_t {
    Name,
    Launches,
    Total,
    Median,
    P99,
    Max,
    Bound,
    Intensity,
    Rate,
    Local,
    Private
};

Cell figureCell(double value) {
    const int decimals = value < 10 ? 2 : value < 100 ? 1 : 0;
    return {.text = value <= 0 ? "" : QString::number(value, 'f', decimals), .value = value};
}

Cell profileCell(const Model& model, const query::KernelProfile& profile, KernelColumn column) {
    const twin::Profile& counts = profile.countsIn(model);
    const std::optional<query::Bound> bound = query::boundOf(counts, profile.time);
    if (column == KernelColumn::Intensity)
        return figureCell(query::intensityOf(query::totalsOf(counts)));
    if (column == KernelColumn::Rate)
        return figureCell(bound ? bound->flopsPerSecond / 1e9 : 0);
    if (!bound)
        return cells::muted("not known");
    Cell cell = bound->limit == query::Limit::Unknown ? cells::muted("not known")
                                                      : Cell{.text = qt(nameOf(bound->limit)), .value = 0};
    if (bound->limit == bound->nearestRoof && bound->limit != query::Limit::Unknown) {
        cell.text += ", " + qt(query::percentOf(bound->share));
        cell.value = bound->share;
    }
    cell.tooltip = qt(describeSize(model, profile) + ": " + bound->message());
    return cell;
}

CommandId firstLaunchOf(const Model& model, KernelId kernel) {
    for (const CommandId id : model.commands.ids())
        if (model[id].launch && model[model[id].launch].kernel == kernel)
            return id;
    return {};
}

std::set<std::string> kernelsOf(const findings::Finding& finding) {
    if (finding.digest)
        return finding.digest->kernels;
    return {finding.kernelSite && finding.kernel.empty() ? finding.kernelSite->kernel : finding.kernel};
}

} // namespace

KernelsView::KernelsView(Workspace& workspace, QWidget* parent)
    : View(workspace, parent), m_tabs(new PageTabs(workspace, {{Page::Kernels, "Launches"},
                                                               {Page::Profile, "Source and profile"},
                                                               {Page::Roofline, "Roofline"},
                                                               {Page::KernelFindings, "Findings"}})),
      m_links(new RichText(workspace, RichText::Height::Fits)), m_launches(new KernelLaunches(workspace)),
      m_source(new KernelSource(workspace)), m_roofline(new RooflineChart),
      m_findings(new RichText(workspace, RichText::Height::Scrolls)), m_statisticsTask(workspace) {
    makeTable();
    layOut();
    connect(m_roofline, &Chart::clicked, this, [this] {
        if (const KernelId kernel = m_roofline->kernelPointedAt(); kernel && m_profiles.run)
            choose(query::counterpartOf(m_profiles.model(), kernel, model()));
    });
}

void KernelsView::makeTable() {
    using enum TableColumn::Kind;
    m_table = new RowTable(workspace(),
                           {{"Kernel", 23, Text, query::SortKey::Name, true},
                            {"Launches", 9, Number},
                            {"Total", 16, Number},
                            {"Median", 9, Number},
                            {"p99", 9, Number},
                            {"Max", 9, Number},
                            {"Bound by", 17, Text},
                            {"Flops/byte", 10, Number},
                            {"GFLOP/s", 9, Number},
                            {"Local mem", 10, Number},
                            {"Private mem", 11, Number}},
                           [this](std::uint32_t row, int column) { return cellOf(row, column); });
    m_table->setAccessibleName("Kernels");
    m_table->sortBy(static_cast<int>(KernelColumn::Total), Qt::DescendingOrder);
    connect(m_table, &RowTable::chosen, this, [this](std::uint32_t row) { choose(m_kernels[row].kernel); });
}

void KernelsView::layOut() {
    m_findings->setAccessibleName("The kernel's findings");
    m_findings->document()->setDocumentMargin(12);
    auto* found = new QWidget;
    stack(*found,
          {m_findings, new RunAgainPanel(workspace(), RunMode::Checked,
                                         "Nothing inside the kernel was checked, such as overruns and races.",
                                         RunAgainPanel::Shape::Strip)},
          m_findings);
    auto* parts = new QStackedWidget;
    for (QWidget* part : std::initializer_list<QWidget*>{m_launches, m_source, m_roofline, found})
        parts->addWidget(part);
    parts->setCurrentIndex(m_tabs->currentIndex());
    connect(m_tabs, &QTabBar::currentChanged, parts, &QStackedWidget::setCurrentIndex);

    m_links->setAccessibleName("The launch's links");
    m_links->setLineWrapMode(QTextEdit::NoWrap);
    m_links->setMinimumWidth(
        fontMetrics().horizontalAdvance("Host line  ·  Kernel source  ·  Data  ·  Debug  ·  Open in lab"));
    auto* below = new QWidget;
    stack(*below, {tabStrip(m_tabs, {m_links}), parts}, parts);
    stack(*this, m_table, 150, below);
}

Cell KernelsView::cellOf(std::uint32_t row, int column) const {
    const KernelStatistics& kernel = m_kernels[row];
    switch (const auto which = static_cast<KernelColumn>(column)) {
    case KernelColumn::Name: {
        const auto worst = m_worstFinding.find(kernel.name);
        return {.text = qt(kernel.name),
                .icon = theme::swatch(colorOfKernel(kernel.kernel)),
                .mark = worst == m_worstFinding.end() ? QIcon() : theme::iconOf(worst->second)};
    }
    case KernelColumn::Bound:
    case KernelColumn::Intensity:
    case KernelColumn::Rate: {
        const std::vector<query::KernelProfile> profiles = m_profiles.of(kernel.name);
        return profiles.empty() ? Cell{.value = 0} : profileCell(m_profiles.model(), profiles.front(), which);
    }
    case KernelColumn::Total: {
        Cell cell = cells::totalDeviceTime(kernel.times, 0, colorOfKernel(kernel.kernel));
        cell.bar = m_figures.rows[row][static_cast<std::size_t>(column)].share.value_or(0);
        return cell;
    }
    case KernelColumn::Local:
        return cells::bytes(m_localBytes.contains(kernel.name) ? m_localBytes.at(kernel.name) : 0);
    case KernelColumn::Private: return cells::bytes(model()[kernel.kernel].privateBytes);
    default:
        return cells::of(m_figures.rows[row][static_cast<std::size_t>(column)], colorOfKernel(kernel.kernel));
    }
}

void KernelsView::forget() {
    m_table->setSmallRows(0);
    m_kernels.clear();
    m_profilesTask.reset();
    m_profiles = {};
    m_source->clear();
}

void KernelsView::choose(KernelId kernel) {
    if (!kernel)
        return;
    navigation().select(kernel);
    if (navigation().filter().kernel != model()[kernel].name)
        navigation().setFilter(withoutBins(navigation().filter()));
}

void KernelsView::refresh(Changes changes) {
    if (changes & Change::Selected) {
        followSelection();
        m_launches->markSelection();
    }
    if (changes & rowChanges)
        summarize(paceFor(changes));
    else if (changes & Change::Selected)
        showKernel(BackgroundTask::Pace::Now);
    else if (changes & Change::Findings)
        showFindings();
    readProfiles(changes);
}

/// The selection may be a kernel, or a launch or an object of one.
void KernelsView::followSelection() {
    const auto* kernel = std::get_if<KernelId>(&navigation().selection());
    const CallId call = navigation().selectedCall();
    const std::string& name =
        kernel ? model()[*kernel].name
               : kernelOf(model(), call ? model()[call].subject : navigation().selectedObject()).name;
    if (!name.empty())
        m_shown = m_chosen = name;
}

void KernelsView::summarize(BackgroundTask::Pace pace) {
    m_statisticsTask.start(
        [range = navigation().range(), filter = withoutBins(navigation().filter())](const Model& model,
                                                                                    const std::stop_token&) {
            std::vector<KernelStatistics> kernels =
                kernelStatistics(model, range, query::Matcher(model, filter));
            report::Table figures = report::kernelTable(model, kernels);
            return std::tuple(std::move(kernels), std::move(figures), query::localMemoryByKernel(model));
        },
        [this, pace](auto found) {
            std::tie(m_kernels, m_figures, m_localBytes) = std::move(found);
            if (!navigation().filter().kernel.empty())
                m_chosen = navigation().filter().kernel;
            const bool hasChosen = std::ranges::count(m_kernels, m_chosen, &KernelStatistics::name) > 0;
            m_shown = hasChosen || m_kernels.empty() ? m_chosen : m_kernels.front().name;
            m_table->setEmptyText(emptyTextFor(workspace(), "The program has launched no kernel."));
            m_table->setSmallRows(m_kernels.size());
            m_listed.reset();
            showKernel(pace);
        },
        pace);
}

void KernelsView::readProfiles(Changes changes) {
    OpenSession* run = workspace().runs().runIn(RunMode::Profiled);
    const bool isOther = run != m_profiles.run || (!run && !m_profiles.all.empty());
    for (const KernelColumn column : {KernelColumn::Bound, KernelColumn::Intensity, KernelColumn::Rate})
        m_table->setColumnHidden(static_cast<int>(column), !run);
    m_tabs->setOffered(Page::Roofline, run != nullptr);
    if (isOther) {
        m_profiles = {run};
        m_profilesTask = run ? std::make_unique<BackgroundTask>(*run) : nullptr;
    }
    if (!run || !(isOther || changes & rowChanges))
        return;
    const bool isShown = run == &session();
    m_profilesTask->start(
        [range = isShown ? navigation().range() : TimeRange(),
         filter = isShown ? withoutBins(navigation().filter())
                          : query::Filter{.text = navigation().filter().text}](const Model& model,
                                                                               const std::stop_token&) {
            return query::kernelProfiles(model, range, query::Matcher(model, filter));
        },
        [this](std::vector<query::KernelProfile> profiles) {
            m_profiles.all = std::move(profiles);
            m_table->setSmallRows(m_kernels.size());
            showProfile();
        },
        paceFor(changes));
}

KernelId KernelsView::shownKernel() const {
    const auto row = std::ranges::find(m_kernels, m_shown, &KernelStatistics::name);
    return row == m_kernels.end() ? KernelId() : row->kernel;
}

/// The selected launch if it is this kernel's, and else its first.
CommandId KernelsView::shownLaunch() const {
    const CallId call = navigation().selectedCall();
    const CommandId selected = call ? model().commandOf(call) : CommandId();
    if (selected && model()[selected].launch && kernelOf(model(), model()[call].subject).name == m_shown)
        return selected;
    return shownKernel() ? firstLaunchOf(model(), shownKernel()) : CommandId();
}

void KernelsView::showKernel(BackgroundTask::Pace pace) {
    m_table->mark(static_cast<std::uint32_t>(std::ranges::find(m_kernels, m_shown, &KernelStatistics::name) -
                                             m_kernels.begin()));
    const CommandId launch = shownLaunch();
    m_links->setContent(launch ? html::toTheRight(launchLinks(model(), launch, Page::Kernels)) : QString());
    if (std::exchange(m_listed, shownKernel()) != shownKernel())
        m_launches->showKernel(shownKernel(), pace);
    showFindings();
}

void KernelsView::showFindings() {
    m_worstFinding.clear();
    m_found.clear();
    std::vector<FindingInRun> own;
    for (const FindingInRun& one : passingFindings(workspace())) {
        const std::set<std::string> kernels = kernelsOf(*one.finding);
        for (const std::string& kernel : kernels)
            m_worstFinding.try_emplace(kernel, one.finding->severity);
        if (!m_shown.empty() && kernels.contains(m_shown)) {
            own.push_back(one);
            m_found.push_back(*one.finding);
        }
    }
    m_table->viewport()->update();
    m_tabs->setCount(Page::KernelFindings, own.size());
    m_findings->setContent(
        own.empty()
            ? html::span("muted", html::text(emptyTextFor(
                                      workspace(), "Nothing was found in this kernel or its launches.")))
            : findingTable(workspace(), own, true));
    showProfile();
}

void KernelsView::showProfile() {
    m_source->showKernel(shownLaunch(), m_profiles, m_found);
    m_roofline->showKernels(m_profiles, m_shown, [this](KernelId kernel) {
        return colorOfKernel(query::counterpartOf(m_profiles.model(), kernel, model()));
    });
}

} // namespace clscope::ui
