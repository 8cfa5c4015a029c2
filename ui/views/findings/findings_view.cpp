#include "ui/views/findings/findings_view.h"

#include "core/findings/coverage.h"
#include "core/findings/narrowing.h"
#include "core/model/sites.h"
#include "ui/state/text.h"
#include "ui/views/findings/finding_delegate.h"
#include "ui/widgets/links.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/wording.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QListWidget>
#include <QMenu>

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

} // namespace

FindingsView::FindingsView(Workspace& workspace, QWidget* parent)
    : View(workspace, parent), m_count(new Caption({}, Caption::Style::Muted)),
      m_empty(new Caption({}, Caption::Style::Muted)), m_list(new QListWidget), m_task(workspace) {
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
    const auto choose = [this, &workspace] {
        if (m_list->currentRow() < 0)
            return;
        const Finding finding = m_shown[m_list->currentRow()];
        workspace.navigation().select(FindingId::of(finding));
        if (finding.kernelSite)
            follow(workspace, linkTo(model(), *finding.kernelSite));
    };
    connect(m_list, &QListWidget::itemSelectionChanged, this, choose);
    connect(m_list, &QListWidget::itemPressed, this, choose);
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

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(titleStrip(m_count));
    layout->addWidget(m_list);
    setFocusProxy(m_list);
}

void FindingsView::forget() {
    list({});
}

void FindingsView::refresh(Changes changes) {
    if (changes & (Change::Findings | Change::Filtered | Change::Range))
        m_task.start(
            [all = session().findings(), filter = navigation().filter(),
             range = navigation().range()](const model::Model& model, const std::stop_token&) {
                return passing(all, model, range, filter);
            },
            [this](std::vector<Finding> shown) { list(std::move(shown)); }, paceFor(changes));
    if (changes & Change::Selected)
        markSelection();
}

/// Items are rewritten in place, so that a live session does not disturb the scrolling.
void FindingsView::list(std::vector<Finding> shown) {
    const QSignalBlocker quiet(m_list);
    m_shown = std::move(shown);
    while (m_list->count() > static_cast<int>(m_shown.size()))
        delete m_list->takeItem(m_list->count() - 1);
    for (int row = 0; const Finding& finding : m_shown) {
        QListWidgetItem* item = row < m_list->count() ? m_list->item(row) : new QListWidgetItem(m_list);
        item->setText(qt(finding.message));
        item->setData(FindingDelegate::SeverityRole, static_cast<int>(finding.severity));
        item->setData(FindingDelegate::AdviceRole, qt(finding.advice));
        item->setData(FindingDelegate::RuleRole, qt(nameOf(finding.rule)));
        item->setData(FindingDelegate::DetailsRole, detailsOf(model(), finding));
        ++row;
    }
    const std::size_t hidden =
        session().findings().size() - std::min(session().findings().size(), m_shown.size());
    m_count->setText(!session().isAnalyzed()
                         ? "Looking…"
                         : tallyOf(m_shown) +
                               (hidden > 0 ? qt("; " + formatCount(hidden) + " hidden by the filter") : ""));
    m_empty->setVisible(m_shown.empty() && session().isAnalyzed());
    m_empty->setText(emptyTextFor(
        workspace(), session().isLive()       ? "No mistake so far. Leaks are judged when the program ends."
                     : model().callCount == 0 ? "There is no call to check."
                                              : qt(describeNoFindings(session().coverage()))));
    markSelection();
}

void FindingsView::markSelection() {
    const auto* selected = std::get_if<FindingId>(&navigation().selection());
    const auto row = selected ? std::ranges::find(m_shown, *selected, FindingId::of) : m_shown.end();
    const QSignalBlocker quiet(m_list);
    if (row != m_shown.end())
        m_list->setCurrentRow(static_cast<int>(row - m_shown.begin()), QItemSelectionModel::ClearAndSelect);
    else if (!navigation().selectedCall() && !navigation().selectedObject())
        m_list->clearSelection();
}

void FindingsView::copy() const {
    if (m_list->currentRow() < 0)
        return;
    const Finding& finding = m_shown[m_list->currentRow()];
    QApplication::clipboard()->setText(qt(std::string(nameOf(finding.severity)) + ": " + finding.message +
                                          " [" + std::string(nameOf(finding.rule)) + "]\n") +
                                       detailsOf(model(), finding) + qt('\n' + finding.advice + '\n'));
}

} // namespace clscope::ui
