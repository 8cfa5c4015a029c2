#include "ui/tables/listing_pane.h"

#include "ui/state/text.h"
#include "ui/widgets/wording.h"

#include <QBoxLayout>
#include <QSplitter>

namespace clscope::ui {

ListingPane::ListingPane(Workspace& workspace, std::string noun, QString whenNone, RowTable* table,
                         std::initializer_list<QWidget*> controls)
    : m_workspace(workspace), m_noun(std::move(noun)), m_whenNone(std::move(whenNone)), m_table(table),
      m_count(new Caption({}, Caption::Style::Muted)), m_task(workspace) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(titleStrip(m_count, controls));
    layout->addWidget(table);
    setFocusProxy(table);
    connect(table, &RowTable::orderChanged, this, [this] { run(BackgroundTask::Pace::Now); });
}

void ListingPane::list(List list, BackgroundTask::Pace pace, const QString& narrowing) {
    m_list = std::move(list);
    m_narrowing = narrowing;
    run(pace);
}

void ListingPane::run(BackgroundTask::Pace pace) {
    constexpr int noticeableMilliseconds = 150;
    if (pace == BackgroundTask::Pace::Now)
        QTimer::singleShot(noticeableMilliseconds, this, [this] {
            if (m_task.isActive() && !m_workspace.session().isLive())
                m_count->setText("Working…");
        });
    m_task.start(
        [list = m_list, query = m_table->query()](const model::Model& model, const std::stop_token& stop) {
            return list(model, query, stop);
        },
        [this](query::Rows rows) {
            m_count->setText(qt(counted(rows.size(), m_noun)) + m_narrowing);
            const QString whyEmpty = emptyTextFor(m_workspace, m_whenNone);
            setHidden(rows.size() == 0 && whyEmpty.isEmpty());
            m_table->setEmptyText(whyEmpty);
            m_table->setRows(std::move(rows));
        },
        pace);
}

void ListingPane::markSelectedCall() {
    if (const model::CallId call = m_workspace.navigation().selectedCall())
        m_table->mark(call);
    else if (!m_workspace.navigation().selectedObject())
        m_table->mark(std::nullopt);
}

void ListingPane::markSelectedCommand() {
    if (const model::CallId call = m_workspace.navigation().selectedCall())
        m_table->mark(m_workspace.model().commandOf(call));
    else if (!m_workspace.navigation().selectedObject())
        m_table->mark(std::nullopt);
}

void stack(QWidget& view, QWidget* top, int topHeight, QWidget* bottom) {
    constexpr int usualHeight = 660;
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(top);
    splitter->addWidget(bottom);
    splitter->setSizes({topHeight, usualHeight - topHeight});
    auto* layout = new QVBoxLayout(&view);
    layout->setContentsMargins({});
    layout->addWidget(splitter);
    view.setFocusProxy(top);
}

} // namespace clscope::ui
