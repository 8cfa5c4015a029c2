#include "ui/views/findings/findings_view.h"

#include "core/findings/coverage.h"

#include "core/model/sites.h"
#include "ui/state/page.h"
#include "ui/state/text.h"
#include "ui/views/findings/failures_view.h"
#include "ui/views/findings/finding_delegate.h"
#include "ui/widgets/finding_rows.h"
#include "ui/widgets/links.h"
#include "ui/widgets/page_tabs.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/panes.h"
#include "ui/widgets/rich_text.h"
#include "ui/widgets/run_again.h"
#include "ui/widgets/wording.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QListWidget>
#include <QMenu>
#include <QStackedWidget>

namespace clscope::ui {
using findings::Finding;

namespace {

QString detailsOf(const model::Model& model, const Finding& finding) {
    QStringList parts;
    if (finding.kernelSite)
        parts << qt(finding.kernelSite->place()).section('/', -1);
    if (finding.call)
        parts << qt(describeSite(model, finding.call)) << qt(model[finding.call].signature().name);
    if (finding.caller)
        parts << qt("called from " + model::placeOf(*finding.caller) + " in " +
                    model::functionOf(*finding.caller));
    if (const std::string library = finding.call ? libraryOf(model, finding.call) : ""; !library.empty())
        parts << qt("by " + library);
    if (finding.count > 1 && !finding.tellsCount)
        parts << qt(counted(finding.count, "time"));
    parts.removeAll(QString());
    return parts.join("  ·  ");
}

bool lacksItsLine(const FindingInRun& one) {
    const model::Model& model = one.run->model();
    const model::CommandId command =
        one.finding->call ? model.commandOf(one.finding->call) : model::CommandId();
    return one.finding->rule == findings::Rule::NonFinite && !model.recording.checkKernels && command &&
           model[command].kind == api::CommandKind::Kernel;
}

} // namespace

FindingsView::FindingsView(Workspace& workspace, QWidget* parent)
    : View(workspace, parent),
      m_tabs(new PageTabs(workspace, {{Page::Findings, "Findings"}, {Page::Failures, "Failed calls"}})),
      m_count(new Caption({}, Caption::Style::Muted)), m_empty(new Caption({}, Caption::Style::Muted)),
      m_list(new QListWidget), m_gaps(new RichText(workspace, RichText::Height::Fits)) {
    m_list->setAccessibleName("Findings");
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setItemDelegate(new FindingDelegate(m_list));
    m_list->setResizeMode(QListView::Adjust);
    m_list->setWordWrap(true);
    m_list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setContextMenuPolicy(Qt::CustomContextMenu);
    m_empty->setWordWrap(true);
    m_empty->setAlignment(Qt::AlignCenter);
    (new QVBoxLayout(m_list))->addWidget(m_empty);

    QAction* copy = m_list->addAction("Copy", QKeySequence::Copy, this, &FindingsView::copy);
    copy->setShortcutContext(Qt::WidgetShortcut);
    connect(m_list, &QListWidget::itemSelectionChanged, this, &FindingsView::choose);
    connect(m_list, &QListWidget::itemPressed, this, &FindingsView::choose);
    connect(m_list, &QListWidget::itemActivated, this, [this, &workspace] {
        follow(workspace, linkToSite(model(), workspace.navigation().selectedCall()));
    });
    connect(m_list, &QWidget::customContextMenuRequested, this, [this, copy, &workspace](QPoint point) {
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        addActionsFor(*menu, workspace, workspace.navigation().selection());
        menu->addAction(copy);
        menu->popup(m_list->viewport()->mapToGlobal(point));
    });

    layOut();
    setFocusProxy(m_list);
}

void FindingsView::layOut() {
    auto* found = new QWidget;
    m_checkKernels = new RunAgainPanel(workspace(), RunMode::Checked,
                                       "Nothing inside the kernels was checked, such as overruns and races.",
                                       RunAgainPanel::Shape::Strip);
    m_findLine = new RunAgainPanel(workspace(), RunMode::CheckedWithData,
                                   "This run does not say which line made the NaN or infinity.",
                                   RunAgainPanel::Shape::Strip);
    auto* foot = new QWidget;
    auto* margins = new QVBoxLayout(foot);
    margins->setContentsMargins(10, 6, 8, 6);
    margins->addWidget(m_gaps);
    stack(*found, {titleStrip(m_count), m_list, foot, m_checkKernels, m_findLine}, m_list);
    auto* parts = new QStackedWidget;
    parts->addWidget(found);
    parts->addWidget(new FailuresView(workspace()));
    parts->setCurrentIndex(m_tabs->currentIndex());
    connect(m_tabs, &QTabBar::currentChanged, parts, &QStackedWidget::setCurrentIndex);
    stack(*this, {m_strip = tabStrip(m_tabs), parts}, parts);
}

void FindingsView::choose() {
    if (m_list->currentRow() < 0)
        return;
    const auto [run, finding] = Row(m_shown[m_list->currentRow()]);
    if (run)
        follow(workspace(), linkInRun(workspace(), *run, linkTo(FindingId::of(finding))));
}

void FindingsView::refresh(Changes changes) {
    const std::size_t failures = model().failedCalls.size() + model().failedCommands.size();
    m_tabs->setCount(Page::Failures, failures);
    m_strip->setVisible(failures > 0);
    if (changes & (Change::Findings | Change::Filtered | Change::Range))
        list();
    else if (changes & Change::Selected)
        markSelection();
}

/// Items are rewritten in place, so that a live session does not disturb the scrolling.
void FindingsView::list() {
    const QSignalBlocker quiet(m_list);
    const std::vector<FindingInRun> passing = passingFindings(workspace());
    m_shown.clear();
    for (const auto& [run, finding] : passing)
        m_shown.push_back({run, *finding});
    while (m_list->count() > static_cast<int>(m_shown.size()))
        delete m_list->takeItem(m_list->count() - 1);
    for (int row = 0; const auto& [run, finding] : m_shown) {
        QListWidgetItem* item = row < m_list->count() ? m_list->item(row) : new QListWidgetItem(m_list);
        item->setText(qt(finding.message));
        item->setData(FindingDelegate::SeverityRole, static_cast<int>(finding.severity));
        item->setData(FindingDelegate::AdviceRole, qt(finding.advice));
        item->setData(FindingDelegate::RuleRole, qt(nameOf(finding.rule)));
        item->setData(FindingDelegate::DetailsRole, detailsOf(run->model(), finding));
        ++row;
    }
    const std::size_t hidden = workspace().runs().findings().size() - passing.size();
    const bool offersLine =
        std::ranges::any_of(passing, lacksItsLine) && lacksRun(workspace(), RunMode::CheckedWithData);
    m_findLine->setVisible(offersLine);
    const QString gaps = gapParagraphs(workspace());
    m_gaps->setContent(gaps);
    m_gaps->parentWidget()->setVisible(!gaps.isEmpty());
    m_checkKernels->setVisible(!offersLine);
    m_count->setText(!session().isAnalyzed()
                         ? "Looking…"
                         : tallyOf(passing) +
                               (hidden > 0 ? qt("; " + formatCount(hidden) + " hidden by the filter") : ""));
    m_empty->setVisible(m_shown.empty() && session().isAnalyzed());
    m_empty->setText(emptyTextFor(
        workspace(), session().isLive() ? "No mistake so far. Leaks are judged when the program ends."
                     : model().callCount == 0
                         ? "There is no call to check."
                         : qt(describeNoFindings(workspace().runs().judgedRun(session()).coverage()))));
    markSelection();
}

void FindingsView::markSelection() {
    const auto* selected = std::get_if<FindingId>(&navigation().selection());
    const auto row = std::ranges::find_if(m_shown, [&](const Row& one) {
        return selected && one.run == &session() && FindingId::of(one.finding) == *selected;
    });
    const QSignalBlocker quiet(m_list);
    if (row != m_shown.end())
        m_list->setCurrentRow(static_cast<int>(row - m_shown.begin()), QItemSelectionModel::ClearAndSelect);
    else if (!navigation().selectedCall() && !navigation().selectedObject())
        m_list->clearSelection();
}

void FindingsView::copy() const {
    if (m_list->currentRow() < 0)
        return;
    const auto& [run, finding] = m_shown[m_list->currentRow()];
    QApplication::clipboard()->setText(qt(std::string(nameOf(finding.severity)) + ": " + finding.message +
                                          " [" + std::string(nameOf(finding.rule)) + "]\n") +
                                       detailsOf(run->model(), finding) + qt('\n' + finding.advice + '\n'));
}

} // namespace clscope::ui
