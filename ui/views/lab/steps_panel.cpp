#include "ui/views/lab/steps_panel.h"

#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/views/lab/step_form.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QMenu>
#include <QToolBar>
#include <QToolButton>
#include <QTreeWidget>

namespace clscope::ui {

StepsPanel::StepsPanel(LabDocument& document)
    : m_document(document), m_list(new QTreeWidget), m_form(new StepForm(document)) {
    m_list->setObjectName("steps");
    m_list->setColumnCount(2);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_list->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);

    auto* tools = new QToolBar;
    auto* adder = new QToolButton;
    adder->setText("Add step  ");
    adder->setPopupMode(QToolButton::InstantPopup);
    adder->setMenu(new QMenu(adder));
    for (int index = 0; index < lab::actionCount; ++index) {
        const auto action = static_cast<lab::Action>(index);
        const QString name = qt(nameOf(action));
        adder->menu()->addAction(name[0].toUpper() + name.mid(1), this, [this, action] { add(action); });
    }
    tools->addWidget(adder);
    tools->addAction("Remove", this, &StepsPanel::remove);
    tools->addAction("Up", this, [this] { shift(-1); });
    tools->addAction("Down", this, [this] { shift(1); });

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(4, 4, 4, 0);
    column->setSpacing(0);
    column->addWidget(m_list);
    column->addWidget(tools);
    column->addWidget(m_form, 1);

    connect(m_list, &QTreeWidget::currentItemChanged, this, [this] { m_form->showStep(currentRow()); });
    connect(&document, &LabDocument::opened, this, [this] {
        const QSignalBlocker untilListed(m_list);
        m_list->clear();
    });
    connect(&document, &LabDocument::restructured, this, &StepsPanel::list);
    connect(&document, &LabDocument::edited, this, &StepsPanel::retitle);
}

int StepsPanel::currentRow() const {
    return m_list->currentIndex().row();
}

void StepsPanel::list() {
    const QSignalBlocker untilListed(m_list);
    const int count = static_cast<int>(m_document.experiment().steps.size());
    const int row = std::min(std::max(currentRow(), 0), count - 1);
    if (count != m_list->topLevelItemCount())
        m_list->clear();
    while (m_list->topLevelItemCount() < count)
        (new QTreeWidgetItem(m_list))->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    retitle();
    m_list->setCurrentItem(m_list->topLevelItem(row));
    m_list->setFixedHeight(
        std::clamp(count, 2, 8) * std::max(m_list->sizeHintForRow(0), fontMetrics().height()) + 6);
    m_form->showStep(row);
}

void StepsPanel::retitle() {
    const std::vector<lab::Step>& steps = m_document.experiment().steps;
    for (std::size_t index = 0; index < steps.size(); ++index)
        if (QTreeWidgetItem* item = m_list->topLevelItem(static_cast<int>(index)))
            item->setText(
                0, QString("%1  %2").arg(index == m_next && index > 0 ? "▸" : QString::number(index + 1),
                                         qt(steps[index].title())));
}

void StepsPanel::showResult(const lab::StepResult& result) {
    QTreeWidgetItem* item = m_list->topLevelItem(static_cast<int>(result.index));
    if (!item)
        return;
    const bool passed = result.failure.empty();
    item->setText(1, qt(!passed                  ? "failed"
                        : result.time            ? formatDuration(result.time->median())
                        : result.outcome.empty() ? "caught"
                                                 : "done"));
    item->setIcon(1, passed ? QIcon() : theme::iconOf(findings::Severity::Error));
    item->setToolTip(1, plainTooltip(qt(!passed       ? result.failure
                                        : result.time ? result.time->describe()
                                                      : result.outcome)));
}

void StepsPanel::clearResults() {
    for (int row = 0; row < m_list->topLevelItemCount(); ++row) {
        m_list->topLevelItem(row)->setText(1, "");
        m_list->topLevelItem(row)->setIcon(1, {});
    }
}

void StepsPanel::setNext(std::size_t index) {
    m_next = index;
    retitle();
    if (index > 0)
        m_list->setCurrentItem(m_list->topLevelItem(static_cast<int>(index)));
}

void StepsPanel::add(lab::Action action) {
    const int row = currentRow() + 1;
    m_document.restructure([&](lab::Experiment& experiment) {
        lab::Step step{action};
        if (action != lab::Action::Launch && !experiment.buffers.empty())
            step.buffer = experiment.buffers[0].name;
        if (action == lab::Action::SubBuffer) {
            step.name = experiment.unusedName("part");
            step.size = 256;
        }
        // A new launch is most likely of the next kernel, on work of the same size.
        for (const lab::KernelSignature& kernel : m_document.program().kernels)
            if (action == lab::Action::Launch && step.kernel.empty() &&
                std::ranges::count(experiment.steps, kernel.name, &lab::Step::kernel) == 0)
                step.kernel = kernel.name;
        if (action == lab::Action::Launch && row > 0)
            step.global = experiment.steps[row - 1].global;
        experiment.steps.insert(experiment.steps.begin() + row, std::move(step));
    });
    m_list->setCurrentItem(m_list->topLevelItem(row));
}

void StepsPanel::remove() {
    if (const int row = currentRow(); row >= 0)
        m_document.restructure(
            [&](lab::Experiment& experiment) { experiment.steps.erase(experiment.steps.begin() + row); });
}

void StepsPanel::shift(int by) {
    const int row = currentRow();
    if (row < 0 || !m_list->topLevelItem(row + by))
        return;
    clearResults();
    m_document.restructure(
        [&](lab::Experiment& experiment) { std::swap(experiment.steps[row], experiment.steps[row + by]); });
    m_list->setCurrentItem(m_list->topLevelItem(row + by));
}

} // namespace clscope::ui
