#include "ui/views/debugger/values_pane.h"

#include "core/debug/explanation.h"
#include "core/debug/state.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/panes.h"

#include <QComboBox>
#include <QHeaderView>
#include <QScrollBar>
#include <QSplitter>
#include <QTreeWidget>

#include <algorithm>
#include <deque>

namespace clscope::ui {
namespace {

/// Origins are opened, the nearest first, until there are about this many rows.
constexpr std::size_t openOrigins = 12;

QTreeWidget* makeValueTree(const QString& name, const QStringList& titles, int stretched) {
    auto* tree = new QTreeWidget;
    tree->setAccessibleName(name);
    tree->setHeaderLabels(titles);
    tree->setHeaderHidden(true);
    tree->setFrameShape(QFrame::NoFrame);
    tree->setUniformRowHeights(true);
    tree->setIndentation(14);
    tree->setExpandsOnDoubleClick(false);
    tree->header()->setStretchLastSection(false);
    for (int column = 0; column < titles.size(); ++column)
        tree->header()->setSectionResizeMode(column, column == stretched ? QHeaderView::Stretch
                                                                         : QHeaderView::ResizeToContents);
    return tree;
}

std::size_t numberIn(const QTreeWidgetItem* item) {
    return item->data(0, Qt::UserRole).toULongLong();
}

QString pathOf(const QTreeWidgetItem* item) {
    return (item->parent() ? pathOf(item->parent()) : QString()) + item->text(0);
}

} // namespace

ValuesPane::ValuesPane(DebugControl& control)
    : m_control(control), m_origins(makeValueTree("Origins", {"Value", "From"}, 0)), m_frames(new QComboBox),
      m_variables(makeValueTree("Variables", {"Name", "Value", "Type"}, 1)) {
    m_frames->setAccessibleName("Call stack");
    m_frames->setToolTip("The call stack");
    m_frames->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_frames->setMinimumContentsLength(24);
    m_origins->viewport()->setCursor(Qt::PointingHandCursor);
    auto *upper = new QWidget, *lower = new QWidget;
    stack(*upper,
          {titleStrip(new Caption("Computed from", Caption::Style::Heading),
                      {new Caption("Click a value to go to its writer", Caption::Style::Muted)}),
           m_origins},
          m_origins);
    stack(*lower, {titleStrip(new Caption("Variables", Caption::Style::Heading), {m_frames}), m_variables},
          m_variables);
    auto* both = new QSplitter(Qt::Vertical);
    both->addWidget(upper);
    both->addWidget(lower);
    both->setChildrenCollapsible(false);
    both->setSizes({1000, 1000});
    stack(*this, {both}, both);

    const auto follow = [this](const QTreeWidgetItem* item) {
        if (!m_control.isBusy() && m_uses.at(numberIn(item)).unset == debug::noIndex)
            m_control.jump([use = m_uses.at(numberIn(item))](Travel& travel) { travel.follow(use); });
    };
    connect(m_origins, &QTreeWidget::itemClicked, this, follow);
    connect(m_origins, &QTreeWidget::itemActivated, this, follow);
    connect(m_origins, &QTreeWidget::itemExpanded, this, &ValuesPane::addOriginsOf);
    connect(m_variables, &QTreeWidget::itemActivated, this, &ValuesPane::goToLastWrite);
    connect(m_variables, &QTreeWidget::itemExpanded, this, &ValuesPane::addPartsOf);
    connect(m_variables, &QTreeWidget::itemCollapsed, this,
            [this](const QTreeWidgetItem* item) { m_expanded.remove(pathOf(item)); });
    connect(m_frames, &QComboBox::activated, this, [this](int index) {
        showVariables();
        emit frameChosen(m_stack.at(index));
    });
    connect(&control, &DebugControl::sceneChanged, this, &ValuesPane::showScene);
}

void ValuesPane::showScene() {
    const DebugScene& scene = m_control.scene();
    // A value from the host changes only the headline, and what the user has opened stays open.
    if (scene.position == m_position && scene.focus == m_focus)
        return;
    m_position = scene.position;
    m_focus = scene.focus;
    m_origins->clear();
    m_uses.clear();
    m_frames->clear();
    if (!scene.position.trace)
        return m_variables->clear();
    const debug::Trace& trace = *scene.position.trace;
    m_stack = stackAt(trace, scene.position.step);
    for (const std::size_t record : m_stack)
        m_frames->addItem(qt(trace.tables().functions[trace.pointOf(record).function] + ", " +
                             debug::placeOf(trace.lineOf(record))));
    showVariables();

    std::deque<QTreeWidgetItem*> closed;
    if (scene.focus)
        closed.push_back(addOrigin(m_origins->invisibleRootItem(), *scene.focus));
    for (std::size_t record = scene.position.record();
         !scene.focus && record < trace.endOf(scene.position.step); ++record)
        if (isShown(trace, record) && trace.pointOf(record).kind != debug::Point::Kind::Read)
            closed.push_back(addOrigin(m_origins->invisibleRootItem(), {record, trace.reachOf(record)}));
    for (; !closed.empty() && m_uses.size() < openOrigins; closed.pop_front()) {
        closed.front()->setExpanded(true);
        for (int child = 0; child < closed.front()->childCount(); ++child)
            if (!isLoad(trace, m_uses[numberIn(closed.front()->child(child))].record))
                closed.push_back(closed.front()->child(child));
    }
}

QTreeWidgetItem* ValuesPane::addOrigin(QTreeWidgetItem* parent, const debug::Use& use) {
    const debug::Trace& trace = *m_control.scene().position.trace;
    const bool isUnset = use.unset != debug::noIndex, isFault = !isUnset && trace[use.record].isFault;
    const debug::Value value =
        isUnset ? unsetValueOf(trace, use.unset, use.part) : valueOf(trace, use.record, use.part);
    const QString text = (use.isForAddress ? "index " : "") + qt(value.name) +
                         (isFault ? " is out of bounds" : " = " + qt(value.text));
    const QString from = isUnset                     ? "never set"
                         : isLoad(trace, use.record) ? "who wrote it?"
                         : argumentOf(trace, use.record)
                             ? "argument"
                             : "line " + QString::number(trace.lineOf(use.record).number);
    auto* item = new QTreeWidgetItem(parent, {text, from});
    item->setData(0, Qt::UserRole, QVariant::fromValue(m_uses.size()));
    item->setToolTip(0, plainTooltip(text + '\n' + qt(trace.lineOf(use.record).text).trimmed().left(200)));
    item->setForeground(1, isUnset ? theme::colorOf(findings::Severity::Error) : theme::accent());
    item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    if (use.record >= trace.firstRecord() && !usesOf(trace, use).empty())
        item->setChildIndicatorPolicy(QTreeWidgetItem::ShowIndicator);
    m_uses.push_back(use);
    return item;
}

void ValuesPane::addOriginsOf(QTreeWidgetItem* item) {
    const debug::Trace& trace = *m_control.scene().position.trace;
    if (const debug::Use use = m_uses.at(numberIn(item));
        item->childCount() == 0 && use.record >= trace.firstRecord())
        for (const debug::Use& origin : usesOf(trace, use))
            addOrigin(item, origin);
}

void ValuesPane::showVariables() {
    const debug::Position& position = m_control.scene().position;
    const int scrolled = m_variables->verticalScrollBar()->value();
    m_variables->clear();
    m_shown.clear();
    m_values.clear();
    const std::vector<std::uint32_t> variables =
        variablesAt(*position.trace, m_stack.at(m_frames->currentIndex()));
    m_values.reserve(variables.size());
    for (const std::uint32_t variable : variables)
        addValue(m_variables->invisibleRootItem(),
                 m_values.emplace_back(
                     variableBefore(*position.trace, variable, position.trace->endOf(position.step))),
                 variable);
    m_variables->doItemsLayout();
    m_variables->verticalScrollBar()->setValue(scrolled);
}

QTreeWidgetItem* ValuesPane::addValue(QTreeWidgetItem* parent, const debug::Value& value,
                                      std::uint32_t variable) {
    const debug::Position& position = m_control.scene().position;
    auto* item = new QTreeWidgetItem(parent, {qt(value.name), qt(value.text), qt(value.type)});
    item->setData(0, Qt::UserRole, QVariant::fromValue(m_shown.size()));
    item->setToolTip(1, plainTooltip(qt(value.text) + "\nDouble-click to go to where it was set."));
    item->setForeground(2, theme::muted());
    m_shown.push_back({&value, variable});

    const std::vector<std::uint32_t>& writes = position.trace->writesOf(variable);
    const bool isChanged = std::any_of(
        std::ranges::lower_bound(writes, position.record()),
        std::ranges::lower_bound(writes, position.trace->endOf(position.step)), [&](std::uint32_t record) {
            const debug::Bytes reach = position.trace->reachOf(record);
            const std::uint64_t start = (*position.trace)[record].offset + reach.offset;
            return start < value.bytes.end() && value.bytes.offset < start + reach.count;
        });
    if (value.form == debug::Value::Form::Unset || isChanged)
        item->setForeground(1, value.form == debug::Value::Form::Unset ? theme::muted() : theme::accent());
    if (isChanged) {
        QFont bold = item->font(1);
        bold.setBold(true);
        item->setFont(1, bold);
    }
    if (!value.parts.empty()) {
        item->setChildIndicatorPolicy(QTreeWidgetItem::ShowIndicator);
        item->setExpanded(m_expanded.contains(pathOf(item)));
    }
    return item;
}

void ValuesPane::addPartsOf(QTreeWidgetItem* item) {
    m_expanded.insert(pathOf(item));
    if (const Variable whole = m_shown.at(numberIn(item)); item->childCount() == 0)
        for (const debug::Value& part : whole.value->parts)
            addValue(item, part, whole.variable);
}

void ValuesPane::goToLastWrite(const QTreeWidgetItem* item) {
    const debug::Position& position = m_control.scene().position;
    const Variable chosen = m_shown.at(numberIn(item));
    const std::vector<debug::LastWrite> writes = lastWritesOf(
        *position.trace, chosen.variable, chosen.value->bytes, position.trace->endOf(position.step));
    if (!writes.empty() && !m_control.isBusy())
        m_control.jump([use = debug::Use{writes.front().record, writes.front().part}](Travel& travel) {
            travel.follow(use);
        });
}

} // namespace clscope::ui
