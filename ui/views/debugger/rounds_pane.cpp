#include "ui/views/debugger/rounds_pane.h"

#include "core/debug/explanation.h"
#include "core/debug/state.h"
#include "ui/state/text.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/panes.h"

#include <QAbstractTableModel>
#include <QHeaderView>
#include <QTableView>

#include <algorithm>

namespace clscope::ui {

class RoundsPane::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    debug::SharedTrace trace;
    debug::Rounds rounds;

    void reset(debug::SharedTrace newTrace, debug::Rounds newRounds) {
        beginResetModel();
        trace = std::move(newTrace);
        rounds = std::move(newRounds);
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(rounds.rows.size());
    }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(rounds.columns.size());
    }

    QVariant data(const QModelIndex& index, int role) const override {
        const std::uint32_t record = rounds.rows[index.row()].records[index.column()];
        if (role == Qt::TextAlignmentRole)
            return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
        if (record == debug::noIndex || (role != Qt::DisplayRole && role != Qt::ToolTipRole))
            return {};
        const debug::Value value = valueOf(*trace, record);
        const bool isWhole =
            value.name == rounds.columns[index.column()] || (*trace)[record].variable == debug::noIndex;
        const QString described = qt(describeRecord(*trace, record));
        return role == Qt::ToolTipRole                ? plainTooltip(described)
               : isWhole && !(*trace)[record].isFault ? qt(value.text)
                                                      : described;
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (role == Qt::TextAlignmentRole)
            return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
        if (role != Qt::DisplayRole)
            return {};
        return orientation == Qt::Horizontal ? qt(rounds.columns[section])
                                             : qt(formatCount(rounds.rows[section].round));
    }
};

RoundsPane::RoundsPane(DebugControl& control)
    : DebugPane(control), m_model(new Model(this)), m_title(new Caption({}, Caption::Style::Muted)),
      m_table(new QTableView) {
    m_table->setAccessibleName("Rounds");
    m_table->setModel(m_model);
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setShowGrid(false);
    m_table->setWordWrap(false);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    m_table->horizontalHeader()->setHighlightSections(false);
    m_table->verticalHeader()->setHighlightSections(false);
    stack(*this, {titleStrip(m_title), m_table}, m_table);
    connect(m_table, &QTableView::clicked, this, [this](const QModelIndex& index) {
        const debug::Rounds::Row& row = m_model->rounds.rows[index.row()];
        const std::uint32_t record = row.records[index.column()];
        const std::uint64_t step =
            record == debug::noIndex ? row.firstStep
                                     : std::max<std::uint64_t>((*m_model->trace)[record].step, row.firstStep);
        this->control().jump([step](Travel& travel) {
            travel.goTo(positionAt(*travel.replay(), travel.scene().position.trace->item(), step));
        });
    });
}

/// From rounds all over the loop, since its numbers often grow.
int RoundsPane::widthOf(int column) const {
    constexpr int samples = 64, margins = 16;
    const int last = m_model->rowCount({}) - 1;
    int width = m_table->horizontalHeader()->sectionSizeHint(column);
    for (int i = 0; last >= 0 && i <= samples; ++i)
        width = std::max(width, margins + m_table->fontMetrics().horizontalAdvance(
                                              m_model->index(last * i / samples, column).data().toString()));
    return width;
}

void RoundsPane::showScene() {
    const debug::Position& position = scene().position;
    debug::Rounds rounds = roundsAround(*position.trace, position.step);
    const std::vector<debug::Rounds::Row>& shown = m_model->rounds.rows;
    if (m_model->trace != position.trace || rounds.loop != m_model->rounds.loop || rounds.rows.empty() ||
        shown.empty() || rounds.rows.front().firstStep != shown.front().firstStep) {
        m_model->reset(position.trace, std::move(rounds));
        for (int column = 0; column < m_model->columnCount({}); ++column)
            m_table->setColumnWidth(column, widthOf(column));
    }
    if (m_model->rounds.loop == debug::noIndex)
        return m_title->setText("Step into a loop to see its rounds here.");
    const twin::Steps& tables = position.trace->tables();
    const bool isWhole = shown.empty() || (shown.front().round == 1 && !position.trace->isCut());
    m_title->setText(qt("The loop at " +
                        debug::placeOf(tables.lines[tables.loops[m_model->rounds.loop].line]) + ": " +
                        (isWhole ? counted(shown.size(), "round") : "the rounds near this step")));
    if (const auto later = std::ranges::upper_bound(shown, position.step, {}, &debug::Rounds::Row::firstStep);
        later != shown.begin())
        m_table->selectRow(static_cast<int>(later - shown.begin() - 1));
}

} // namespace clscope::ui
