#include "ui/views/data/data_view.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/compare/data_trace.h"
#include "core/data/formats.h"
#include "core/model/describe.h"
#include "core/model/launch_numbers.h"
#include "core/model/object_names.h"
#include "ui/state/sessions.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/views/data/history_pane.h"
#include "ui/views/data/stepper.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/links.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/panes.h"
#include "ui/widgets/rich_text.h"
#include "ui/widgets/row_table.h"

#include "ui/state/page.h"
#include "ui/widgets/run_again.h"
#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QShortcut>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

namespace clscope::ui {
using namespace model;

namespace {

enum class DatumColumn : std::uint8_t { Name, Value };

Cell memoryCell(const Model& model, const query::Datum& datum, const QString& structs) {
    if (!datum.after)
        return cells::muted("not measured");
    const Version& after = model[datum.after];
    const session::Statistics& numbers = after.statistics;
    Cell cell{.text = qt(describeStatistics(after))};
    cell.tooltip = qt(nameOf(model, datum.object)) + "\nBefore: " +
                   (datum.before ? qt(describeStatistics(model[datum.before])) : "not written") +
                   "\nAfter: " + cell.text;
    if (numbers.nans + numbers.infinities > 0) {
        cell.text = qt(numbers.nans > 0 ? formatCount(numbers.nans) + " NaN"
                                        : formatCount(numbers.infinities) + " Inf");
        cell.icon = theme::iconOf(findings::Severity::Warning);
    } else if (!structs.isEmpty()) { // One range for all of its fields would mean nothing.
        cell.text = structs;
    } else if (numbers.finite > 0) {
        cell.text = numbers.low == numbers.high && after.rests.low == after.rests.high
                        ? "all " + numberText(numbers.low, 6)
                        : numberText(numbers.low, 4) + " to " + numberText(numbers.high, 4);
    }
    if (datum.before && model[datum.before].statistics.hash != numbers.hash)
        cell.text += ", changed";
    return cell;
}

Cell datumCell(const Model& model, const DataScene& scene, std::size_t row, DatumColumn column) {
    const query::Datum& datum = scene.data[row];
    if (column == DatumColumn::Name)
        return {.text = qt(datum.name),
                .icon = datum.object ? theme::swatch(theme::colorOf(model[datum.object].kind)) : QIcon(),
                .value = row};
    if (!datum.number)
        return memoryCell(model, datum, scene.structs[row]);
    return {.text = qt(data::formatNumber(datum.number->scalar, datum.number->value)) +
                    (scene.changing[row] ? ", varies" : ""),
            .color = scene.changing[row] ? theme::accent() : QColor(),
            .tooltip = "Click to plot it across the launches"};
}

QWidget* columnOf(std::initializer_list<std::pair<QWidget*, int>> parts) {
    auto* column = new QWidget;
    auto* layout = new QVBoxLayout(column);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (const auto& [part, stretch] : parts)
        layout->addWidget(part, stretch);
    return column;
}

} // namespace

DataView::DataView(Workspace& workspace, QWidget* parent)
    : View(workspace, parent), m_composing(workspace), m_pages(new QStackedWidget),
      m_advice(new RunAgainPanel(workspace, RunMode::WithData, {})), m_kernel(new QComboBox),
      m_launch(new Stepper("Launch")), m_transfer(new Caption),
      m_story(new RichText(workspace, RichText::Height::Fits)),
      m_links(new RichText(workspace, RichText::Height::Fits)), m_save(new QPushButton("Save as .npy…")),
      m_moment(new QTabBar), m_memoryName(new Caption), m_viewer(new ArrayViewer),
      m_history(new HistoryPane(workspace, m_scene)), m_stacked(new QSplitter(Qt::Vertical)) {

    auto* sideBySide = new QSplitter;
    sideBySide->addWidget(makeArguments());
    sideBySide->addWidget(makeViewer());
    sideBySide->setStretchFactor(1, 1);
    sideBySide->setSizes({340, 560});
    m_stacked->addWidget(sideBySide);
    m_stacked->addWidget(makeHistory());
    m_stacked->setStretchFactor(0, 1);
    for (QSplitter* splitter : {sideBySide, m_stacked})
        splitter->setChildrenCollapsible(false);
    m_pages->addWidget(m_advice);
    m_pages->addWidget(columnOf({{makeStrip(), 0}, {m_stacked, 1}}));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_pages);
    connect(new QShortcut(QKeySequence::Find, this), &QShortcut::activated, m_viewer,
            &ArrayViewer::startFinding);
}

QWidget* DataView::makeStrip() {
    m_kernel->setAccessibleName("Kernel");
    m_kernel->setPlaceholderText("Choose a kernel");
    m_kernel->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_kernel->setMinimumContentsLength(14);
    connect(m_kernel, &QComboBox::textActivated, this, [this](const QString& kernel) {
        const std::vector<CommandId> launches = launchesNamed(model(), kernel.toStdString());
        const auto next = std::ranges::lower_bound(launches, m_scene.command);
        m_wish.object = {};
        if (!launches.empty())
            goTo(next == launches.end() ? launches.back() : *next);
    });
    connect(m_launch, &QSpinBox::valueChanged, this, &DataView::goToLaunch);
    connect(m_save, &QPushButton::clicked, this, &DataView::save);
    auto* place = new QWidget;
    auto* row = new QHBoxLayout(place);
    row->setContentsMargins({});
    for (std::size_t side = 0; side < m_neighbours.size(); ++side) {
        const QString name = side == 0 ? "The launch before" : "The launch after";
        m_neighbours[side] = flatButton(name, name + ", in the program's order", [this, side] {
            m_wish.object = {};
            goTo(m_scene.neighbours[side]);
        });
        m_neighbours[side]->setIcon(icon(side == 0 ? "back" : "forward"));
        m_neighbours[side]->setAutoRepeat(true);
        row->addWidget(m_neighbours[side]);
    }
    row->addWidget(m_kernel);
    row->addWidget(m_launch);
    row->addWidget(m_transfer);
    row->addWidget(m_links, 1, Qt::AlignVCenter);
    m_story->setAccessibleName("What the launch did");
    auto* story = new QWidget;
    auto* margins = new QHBoxLayout(story);
    margins->setContentsMargins(12, 0, 12, 4);
    margins->addWidget(m_story);
    return columnOf({{titleStrip(place, {m_save}), 0}, {story, 0}});
}

QWidget* DataView::makeArguments() {
    using enum TableColumn::Kind;
    m_arguments = new RowTable(
        workspace(), {{"Argument", 11, Text, std::nullopt}, {"Value afterwards", 10, Text, std::nullopt}},
        [this](std::uint32_t row, int column) {
            return datumCell(model(), m_scene, row, static_cast<DatumColumn>(column));
        });
    m_arguments->setAccessibleName("Arguments");
    m_arguments->horizontalHeader()->setSortIndicatorShown(false);
    connect(m_arguments, &RowTable::chosen, this, [this](std::uint32_t row) {
        const query::Datum& datum = m_scene.data[row];
        m_wish.number = datum.number ? datum.name : "";
        if (datum.object) {
            m_wish.object = datum.object;
            m_wish.memory = datum.name;
        }
        compose();
    });
    return m_arguments;
}

QWidget* DataView::makeViewer() {
    m_moment->setAccessibleName("Before or after");
    m_moment->setDrawBase(false);
    m_moment->setUsesScrollButtons(false);
    m_moment->addTab("Before");
    m_moment->addTab("After");
    m_moment->setCurrentIndex(1);
    connect(m_moment, &QTabBar::currentChanged, this, [this](int tab) {
        m_wish.before = m_prefersBefore = tab == 0;
        compose();
    });
    auto* head = new QWidget;
    auto* row = new QHBoxLayout(head);
    row->setContentsMargins(8, 0, 8, 0);
    row->addWidget(m_memoryName, 1);
    row->addWidget(m_moment);
    return columnOf({{head, 0}, {m_viewer, 1}});
}

QWidget* DataView::makeHistory() {
    connect(m_history, &HistoryPane::launchChosen, this, &DataView::goToLaunch);
    connect(m_history, &HistoryPane::versionChosen, this, &DataView::goToVersion);
    m_viewer->onField = [this](std::optional<std::uint64_t> offset) { m_history->chooseField(offset); };
    connect(m_stacked, &QSplitter::splitterMoved, this, [this] {
        if (m_history->maximumHeight() == QWIDGETSIZE_MAX)
            m_historyHeight = m_history->height();
    });
    connect(m_history, &HistoryPane::shown, this, [this] {
        const int wanted =
            std::min(m_historyHeight > 0 ? m_historyHeight : height() / 4, m_history->maximumHeight());
        m_stacked->setSizes({m_stacked->height() - m_stacked->handleWidth() - wanted, wanted});
    });
    return m_history;
}

void DataView::forget() {
    m_wish = {};
    m_prefersBefore = false;
    m_readingOtherRun.reset();
    showScene({});
}

void DataView::refresh(Changes changes) {
    if (changes & Change::Selected && !m_steering) {
        const CallId call = navigation().selectedCall();
        m_wish.command = call ? model().commandOf(call) : CommandId();
        m_wish.object = navigation().selectedObject();
        m_wish.time = navigation().cursor().value_or(never);
        m_wish.before = m_prefersBefore = false;
        if (m_wish.object)
            m_wish.number.clear();
    }
    if (changes & Change::Session)
        readOtherRun();
    const bool hasNewBaseline = workspace().otherRun.data && workspace().otherRun.data != m_wish.other.data;
    if (hasNewBaseline)
        m_wish.other = workspace().otherRun;
    if (hasNewBaseline || changes.testAnyFlags(Change::Selected | Change::Growth))
        compose(changes & Change::Selected ? BackgroundTask::Pace::Now : paceFor(changes));
}

/// Until Compare has a baseline, the previous run stands in.
void DataView::readOtherRun() {
    OpenSession* previous = workspace().sessions().previous(session());
    if (!previous || !previous->isLoaded() || previous->isLive() || !model().recording.contents)
        return;
    m_readingOtherRun = std::make_unique<BackgroundTask>(*previous);
    m_readingOtherRun->start(
        [](const Model& model, const std::stop_token&) { return compare::dataTraceOf(model); },
        [this, title = previous->title()](std::shared_ptr<const compare::DataTrace> data) {
            if (!m_wish.other.data)
                m_wish.other = {title, std::move(data)};
            compose();
        });
}

void DataView::explain(ChosenBytes bytes) {
    const Object& object = model()[m_scene.data.at(m_scene.memory.value()).object];
    const bool isLaunch = bool(model()[m_scene.command].launch);
    emit workspace().debugRequested(
        {.launch = isLaunch ? nameOfLaunch(model(), m_scene.command) : "",
         .value = DebugRequest::Value{object.kind, std::to_string(object.number), bytes.offset, bytes.count,
                                      isLaunch ? CommandId() : m_scene.command, !m_wish.before}});
}

void DataView::compose(BackgroundTask::Pace pace) {
    m_composing.start(
        [wish = m_wish](const Model& model, const std::stop_token& stop) {
            return composeScene(model, wish, stop);
        },
        [this](DataScene scene) { showScene(std::move(scene)); }, pace);
}

void DataView::showScene(DataScene scene) {
    m_arguments->setSmallRows(0);
    m_scene = std::move(scene);
    m_pages->setCurrentIndex(m_scene.command ? 1 : 0);
    m_advice->setExplanation(wasRunIn(RunMode::WithData, model().recording)
                                 ? "No command has written to memory."
                                 : "This run did not keep what was in the buffers.");
    m_scene.viewed.explain = [this](ChosenBytes bytes) { explain(bytes); };
    m_viewer->showArray(m_scene.viewed);
    if (!m_scene.command)
        return;
    m_wish.command = m_scene.command;

    const bool isLaunch = !m_scene.launches.empty();
    m_kernel->clear();
    for (const std::string& kernel : m_scene.kernels)
        m_kernel->addItem(qt(kernel));
    m_kernel->setCurrentIndex(isLaunch ? m_kernel->findText(qt(nameOf(model(), m_scene.command))) : -1);
    m_launch->setVisible(isLaunch);
    const auto shown = std::ranges::lower_bound(m_scene.launches, m_scene.command);
    m_launch->showPlace(
        shown == m_scene.launches.end() ? 1 : m_scene.launchNumbers[shown - m_scene.launches.begin()],
        m_scene.launchCount);
    m_transfer->setText(isLaunch ? QString() : qt(model()[model()[m_scene.command].call].signature().name));
    for (std::size_t side = 0; side < m_neighbours.size(); ++side)
        m_neighbours[side]->setEnabled(bool(m_scene.neighbours[side]));
    m_story->setContent(m_scene.story);
    m_links->setContent(isLaunch ? html::toTheRight(launchLinks(model(), m_scene.command, Page::Data))
                                 : QString());
    m_save->setEnabled(m_scene.viewed.array != nullptr);

    showArguments();
    const QSignalBlocker notTheUser(m_moment);
    m_moment->setCurrentIndex(m_wish.before ? 0 : 1);
    m_memoryName->setText({});
    if (m_scene.memory) {
        const query::Datum& memory = m_scene.data[*m_scene.memory];
        m_wish.memory = memory.name;
        const bool saysMore = isLaunch && programsNameFor(model(), memory.object) != memory.name;
        m_memoryName->setText(qt((saysMore ? memory.name + ": " : "") + nameOf(model(), memory.object)));
    }
    m_history->showScene(m_launch->value());
}

void DataView::showArguments() {
    m_arguments->setSmallRows(m_scene.data.size());
    const std::optional<std::size_t> chosen = m_scene.number ? m_scene.number : m_scene.memory;
    m_arguments->mark(chosen ? std::optional(static_cast<std::uint32_t>(*chosen)) : std::nullopt);
    constexpr int swatchAndPadding = 36;
    int widest = fontMetrics().horizontalAdvance("Argument");
    for (const query::Datum& datum : m_scene.data)
        widest = std::max(widest, fontMetrics().horizontalAdvance(qt(datum.name)));
    m_arguments->setColumnWidth(0, std::min(widest + swatchAndPadding, m_arguments->width() * 3 / 5));
}

void DataView::goTo(CommandId command, std::optional<bool> before) {
    m_wish.command = command;
    m_wish.before = before.value_or(m_prefersBefore);
    const QScopedValueRollback steering(m_steering, true);
    navigation().select(model()[command].call);
    compose();
}

void DataView::goToLaunch(double number) {
    if (m_scene.launches.empty())
        return;
    m_wish.object = {}; // Buffers are often swapped between launches, and the parameter is what stays.
    // A skipped launch leads on to the next that was kept, in the direction of the step.
    const std::vector<std::uint64_t>& numbers = m_scene.launchNumbers;
    const auto wanted = static_cast<std::uint64_t>(std::max(std::lround(number), 1L));
    std::size_t index = std::min<std::size_t>(std::ranges::lower_bound(numbers, wanted) - numbers.begin(),
                                              numbers.size() - 1);
    if (index > 0 && numbers[index] > wanted && m_scene.launches[index] <= m_scene.command)
        --index;
    goTo(m_scene.launches[index]);
}

void DataView::goToVersion(double number) {
    if (m_scene.versions.empty())
        return;
    const Version& version =
        model()[m_scene.versions[std::clamp<long>(std::lround(number), 1, std::ssize(m_scene.versions)) - 1]
                    .first];
    m_wish.object = version.object;
    m_prefersBefore = false;
    goTo(version.command, version.isInput && outputOf(model(), version.command, version.object));
}

void DataView::save() {
    const ViewedArray viewed = m_scene.viewed;
    const QString file =
        QFileDialog::getSaveFileName(this, "Save the array", viewed.name + ".npy", "NumPy arrays (*.npy)");
    try {
        if (!file.isEmpty())
            writeFile(file.toStdString(), viewed.layout.fields.empty()
                                              ? data::encodeNpy(*viewed.array)
                                              : data::encodeNpy(*viewed.array, viewed.layout));
    } catch (const Error& error) {
        emit workspace().notice(findings::Severity::Error, qt(error.what()));
    }
}

} // namespace clscope::ui
