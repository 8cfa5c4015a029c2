#include "ui/views/lab/buffers_panel.h"

#include "ui/arrays/array_viewer.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/views/lab/lab_table.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/panes.h"

#include <QMenu>
#include <QToolButton>

namespace clscope::ui {
namespace {

constexpr std::size_t mostBufferRows = 4;

enum class BufferColumn : std::uint8_t { Name, Type, Size, References, State };

std::vector<TableColumn> bufferColumns() {
    using Kind = TableColumn::Kind;
    return {{"Buffer", 8},
            {"Type", 15, Kind::Text, std::nullopt, true},
            {"Size", 7, Kind::Number, std::nullopt},
            {"Refs", 2, Kind::Number, std::nullopt},
            {"State", 10, Kind::Text, std::nullopt}};
}

Cell stateCell(const lab::BufferStatus* buffer) {
    if (!buffer)
        return cells::muted("not made");
    if (buffer->references <= 0)
        return {qt(buffer->state()),
                theme::iconOf(buffer->lingering ? findings::Severity::Note : findings::Severity::Warning)};
    if (buffer->mappings > 0)
        return {"mapped"};
    return {buffer->touched ? "held" : "untouched"};
}

} // namespace

BuffersPanel::BuffersPanel(LabDocument& document, Workspace& workspace)
    : m_document(document),
      m_table(new LabTable(workspace, bufferColumns(),
                           [this](std::uint32_t row, int column) { return cellOf(row, column); })),
      m_totals(new Caption({}, Caption::Style::Muted)), m_viewer(new ArrayViewer),
      m_expect(flatButton("Expect this", "Keep these contents as what later runs and variants must give",
                          [this] { emit expectRequested(); })),
      m_more(menuButton("Buffer", "What can be done with the selected buffer")) {
    m_table->setObjectName("buffers");
    m_totals->setObjectName("memoryTotals");
    m_totals->setContentsMargins(7, 3, 7, 3);
    m_totals->setToolTip("Touched memory has been filled or used. Many drivers take memory only then.\n"
                         "Resident is what the worker's whole process has of the host's memory.");
    stack(*this, {m_table, m_totals, divider(), m_viewer}, m_viewer);
    makeMenu();

    connect(m_table, &RowTable::chosen, this, [this](std::uint32_t row) {
        m_chosenByUser = true;
        m_current = m_names[row];
        showContents();
        emit currentChanged();
    });
    connect(m_table, &QAbstractItemView::doubleClicked, this, &BuffersPanel::editRequested);
    connect(&document, &LabDocument::opened, this, [this] {
        m_memory = {};
        m_chosenByUser = false;
    });
    connect(&document, &LabDocument::edited, this, &BuffersPanel::list);
}

QList<QWidget*> BuffersPanel::controls() const {
    return {m_expect, m_more};
}

void BuffersPanel::makeMenu() {
    QMenu& menu = menuOf(m_more);
    const auto add = [&](const QString& text, const QString& tooltip, const std::function<void()>& work) {
        QAction* action = menu.addAction(text, this, work);
        action->setObjectName(text);
        action->setToolTip(tooltip);
    };
    const auto addCall = [&](const QString& text, const QString& tooltip, lab::Action action) {
        add(text, tooltip, [this, action] { emit actionRequested(action); });
    };
    add("Edit", "Its type, shape, contents and flags", [this] { emit editRequested(); });
    add("Save contents…", "As .npy, CSV, PNG or raw bytes", [this] { emit saveRequested(); });
    add("Refill all", "Make every buffer anew, with one reference and its first contents",
        [this] { emit refillRequested(); });
    menu.addSeparator();
    addCall("Retain", "clRetainMemObject: one more reference", lab::Action::Retain);
    addCall("Release", "clReleaseMemObject: one reference less", lab::Action::Release);
    addCall("Write", "clEnqueueWriteBuffer: write its fill again", lab::Action::Write);
    addCall("Read", "clEnqueueReadBuffer", lab::Action::Read);
    addCall("Map", "clEnqueueMapBuffer", lab::Action::Map);
    addCall("Unmap", "clEnqueueUnmapMemObject", lab::Action::Unmap);
    menu.addSeparator();
    add("New buffer", "Add a buffer to the experiment", [this] { addBuffer(); });
    add("New sub-buffer", "clCreateSubBuffer: its first half, which you can then change",
        [this] { addSubBuffer(); });
    add("Delete", "Take this buffer out of the experiment", [this] { removeBuffer(); });
}

void BuffersPanel::showMemory(lab::MemoryStatus memory) {
    m_memory = std::move(memory);
    list();
}

data::SharedArray BuffersPanel::currentContents() const {
    const lab::BufferStatus* buffer = m_memory.find(m_current);
    return buffer ? buffer->contents : nullptr;
}

void BuffersPanel::select(const std::string& name) {
    m_current = name;
    list();
    emit currentChanged();
}

void BuffersPanel::selectOutput() {
    const auto output =
        std::ranges::find_if(m_memory.buffers.rbegin(), m_memory.buffers.rend(), &lab::BufferStatus::output);
    if (!m_chosenByUser && output != m_memory.buffers.rend() && output->name != m_current)
        select(output->name);
}

void BuffersPanel::list() {
    const lab::Experiment& experiment = m_document.experiment();
    m_names.clear();
    for (const lab::BufferSpec& spec : experiment.buffers)
        m_names.push_back(spec.name);
    for (const lab::BufferStatus& buffer : m_memory.buffers)
        if (!experiment.buffer(buffer.name) && !buffer.parent.empty())
            m_names.push_back(buffer.name);
    const auto current = std::ranges::find(m_names, m_current);
    if (current == m_names.end() && !m_names.empty()) {
        m_chosenByUser = false;
        return select(std::string(m_names[0]));
    }
    m_table->showRows(m_names.size(), m_names.empty()
                                          ? std::nullopt
                                          : std::optional<std::uint32_t>(current - m_names.begin()));
    m_table->fitRows(mostBufferRows);
    m_totals->setVisible(!m_memory.buffers.empty());
    m_totals->setText(
        qt("Requested " + formatBytes(m_memory.requestedBytes) + ", touched " +
           formatBytes(m_memory.touchedBytes) +
           (m_memory.residentBytes ? ", resident " + formatBytes(m_memory.residentBytes) : "")));
    showContents();
}

Cell BuffersPanel::cellOf(std::uint32_t row, int column) const {
    if (row >= m_names.size())
        return {};
    const lab::BufferStatus* buffer = m_memory.find(m_names[row]);
    const lab::BufferSpec* spec = m_document.experiment().buffer(m_names[row]);
    switch (static_cast<BufferColumn>(column)) {
    case BufferColumn::Name:
        return {.text = qt(m_names[row]),
                .icon = theme::swatch(theme::colorOf(api::ObjectKind::Buffer)),
                .value = row};
    case BufferColumn::Size: return buffer ? cells::bytes(buffer->bytes) : Cell();
    case BufferColumn::References: return {buffer ? QString::number(buffer->references) : ""};
    case BufferColumn::State: return stateCell(buffer);
    case BufferColumn::Type: break;
    }
    if (buffer)
        return {qt(buffer->describe() + (buffer->parent.empty() ? "" : " in " + buffer->parent))};
    return cells::muted(spec ? qt(spec->type + (spec->shape.empty() ? spec->fill : '[' + spec->shape + ']'))
                             : "");
}

void BuffersPanel::showContents() {
    const lab::BufferStatus* made = m_memory.find(m_current);
    const lab::BufferSpec* spec = m_document.experiment().buffer(m_current);
    m_expect->setEnabled(spec && made && made->contents && made->output);
    if (!made)
        return m_viewer->showArray({.whyEmpty = "Run shows the buffers' contents here."});
    lab::BufferStatus buffer = *made;
    if (spec)
        buffer.tolerance = spec->automaticTolerance ? std::nullopt : std::optional(spec->tolerance);
    const auto reference = [&](const QString& name, const data::SharedArray& array,
                               const QString& whyMissing) {
        return ViewedArray::Reference{
            name, array, array ? buffer.toleranceAgainst(*array) : data::Tolerance(), whyMissing};
    };
    m_viewer->showArray(
        {qt(buffer.name),
         buffer.contents,
         buffer.layout,
         {reference("previous run", buffer.previous, "Run once more to see what changes between runs."),
          reference(
              "expected", buffer.expected,
              "Nothing is expected of this buffer. Choose a file on the Buffer tab, or press Expect this.")},
         "Nothing has written this buffer yet.",
         [this, name = buffer.name](ChosenBytes bytes) {
             emit explainRequested({.object = name, .offset = bytes.offset, .bytes = bytes.count});
         }});
}

void BuffersPanel::addBuffer() {
    const std::string name = m_document.experiment().unusedName("buffer");
    m_document.restructure([&](lab::Experiment& experiment) {
        experiment.buffers.push_back({.name = name, .shape = "1024", .automaticTolerance = true});
    });
    select(name);
    emit editRequested();
}

void BuffersPanel::addSubBuffer() {
    if (!m_document.experiment().buffer(m_current))
        return;
    const lab::BufferStatus* parent = m_memory.find(m_current);
    const std::uint64_t elements =
        parent ? std::max<std::uint64_t>(1, parent->bytes / parent->type.bytes() / 2) : 1;
    const lab::BufferSpec part{.name = m_document.experiment().unusedName(m_current + "_part"),
                               .shape = std::to_string(elements),
                               .parent = m_current};
    m_document.restructure([&](lab::Experiment& experiment) { experiment.buffers.push_back(part); });
    select(part.name);
    emit editRequested();
    emit provideRequested();
}

void BuffersPanel::removeBuffer() {
    const auto goes = [name = m_current](const auto& buffer) {
        return buffer.name == name || buffer.parent == name;
    };
    const bool made = std::erase_if(m_memory.buffers, goes) > 0;
    m_document.restructure([&](lab::Experiment& experiment) { std::erase_if(experiment.buffers, goes); });
    if (made)
        emit provideRequested();
}

} // namespace clscope::ui
