#include "ui/views/lab/steps_panel.h"

#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/views/lab/lab_table.h"
#include "ui/views/lab/step_form.h"
#include "ui/widgets/panes.h"

#include <QHeaderView>
#include <QMenu>
#include <QToolButton>

namespace clscope::ui {
namespace {

constexpr std::size_t mostStepRows = 5;

Cell resultCell(const lab::StepResult& result) {
    if (!result.failure.empty())
        return {.text = "failed",
                .icon = theme::iconOf(findings::Severity::Error),
                .tooltip = qt(result.failure)};
    if (result.time)
        return {.text = qt(formatDuration(result.time->median())), .tooltip = qt(result.time->describe())};
    return cells::muted(result.outcome.empty() ? "caught, as expected" : qt(result.outcome));
}

} // namespace

StepsPanel::StepsPanel(LabDocument& document, Workspace& workspace)
    : m_document(document),
      m_list(new LabTable(workspace,
                          {{"", 3, TableColumn::Kind::Number},
                           {.title = "Step", .stretches = true},
                           {"Result", 20, TableColumn::Kind::Number}},
                          [this](std::uint32_t row, int column) { return cellOf(row, column); })),
      m_form(new StepForm(document)), m_more(menuButton("Edit steps", "Add, move or remove a step")) {
    m_list->setObjectName("steps");
    m_list->horizontalHeader()->hide();
    QMenu& menu = menuOf(m_more);
    for (int index = 0; index < lab::actionCount; ++index) {
        const auto action = static_cast<lab::Action>(index);
        menu.addAction("Add " + qt(nameOf(action)), this, [this, action] { add(action); });
    }
    menu.addSeparator();
    menu.addAction("Move up", this, [this] { shift(-1); });
    menu.addAction("Move down", this, [this] { shift(1); });
    menu.addAction("Remove", this, &StepsPanel::remove);
    stack(*this, {m_list, m_form}, m_form);

    connect(m_list, &RowTable::chosen, this, [this](std::uint32_t row) { select(static_cast<int>(row)); });
    connect(&document, &LabDocument::opened, this, [this] {
        m_results.clear();
        m_current = 0;
    });
    connect(&document, &LabDocument::restructured, this, &StepsPanel::list);
    connect(&document, &LabDocument::edited, this, &StepsPanel::showRows);
}

QList<QWidget*> StepsPanel::controls() const {
    return {m_more};
}

void StepsPanel::list() {
    m_current = std::min(std::max(m_current, 0), static_cast<int>(m_document.experiment().steps.size()) - 1);
    m_form->showStep(m_current);
    showRows();
}

void StepsPanel::select(int row) {
    if (std::exchange(m_current, row) != row)
        list();
}

/// A single step needs no list.
void StepsPanel::showRows() {
    const std::size_t count = m_document.experiment().steps.size();
    m_list->showRows(count, m_current < 0 ? std::nullopt : std::optional<std::uint32_t>(m_current));
    m_list->fitRows(mostStepRows);
    m_list->setVisible(count > 1);
}

Cell StepsPanel::cellOf(std::uint32_t row, int column) const {
    const std::vector<lab::Step>& steps = m_document.experiment().steps;
    if (row >= steps.size())
        return {};
    if (column == 0)
        return {.text = QString::number(row + 1), .color = theme::muted(), .value = row};
    if (column == 1)
        return {.text = qt(steps[row].title()), .tooltip = qt(steps[row].note)};
    if (row == m_next && row > 0)
        return {.text = "next", .color = theme::accent()};
    return m_results.contains(row) ? resultCell(m_results.at(row)) : Cell();
}

void StepsPanel::showResult(const lab::StepResult& result) {
    m_results[result.index] = result;
    showRows();
}

void StepsPanel::clearResults() {
    m_results.clear();
    showRows();
}

void StepsPanel::setNext(std::size_t index) {
    m_next = index;
    showRows();
}

void StepsPanel::add(lab::Action action) {
    const int row = ++m_current;
    m_results.clear();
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
}

void StepsPanel::remove() {
    m_results.clear();
    if (const int row = m_current; row >= 0)
        m_document.restructure(
            [&](lab::Experiment& experiment) { experiment.steps.erase(experiment.steps.begin() + row); });
}

void StepsPanel::shift(int by) {
    const int row = m_current;
    if (row < 0 || row + by < 0 || row + by >= std::ssize(m_document.experiment().steps))
        return;
    m_results.clear();
    m_current += by;
    m_document.restructure(
        [&](lab::Experiment& experiment) { std::swap(experiment.steps[row], experiment.steps[row + by]); });
}

} // namespace clscope::ui
