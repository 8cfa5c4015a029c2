#include "ui/views/lab/buffer_list.h"

#include "ui/state/text.h"
#include "ui/state/theme.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QToolButton>
#include <QTreeWidget>

namespace clscope::ui {
namespace {

enum BufferColumn : std::uint8_t { Name, Type, Size, References, State };

QString stateText(const lab::BufferStatus* buffer) {
    if (!buffer)
        return "not made";
    const bool held = buffer->references > 0;
    return held && buffer->mappings > 0 ? "mapped"
           : held && !buffer->touched   ? "untouched"
                                        : qt(buffer->state());
}

} // namespace

BufferList::BufferList(LabDocument& document)
    : m_document(document), m_table(new QTreeWidget), m_totals(new QLabel) {
    m_table->setObjectName("buffers");
    m_table->setHeaderLabels({"Buffer", "Type", "Size", "Refs", "State"});
    m_table->setRootIsDecorated(false);
    m_table->header()->setStretchLastSection(false);
    m_table->header()->setMinimumSectionSize(36);
    m_table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table->header()->setSectionResizeMode(Type, QHeaderView::Stretch);
    m_totals->setObjectName("memoryTotals");
    m_totals->setWordWrap(true);
    m_totals->setToolTip("Touched memory has been filled or used. Many drivers take memory only then.\n"
                         "Resident is what the worker's whole process has of the host's memory.");

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 4);
    column->setSpacing(2);
    column->addWidget(m_table, 1);
    column->addWidget(m_totals);
    column->addLayout(makeButtons());

    connect(m_table, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        m_chosenByUser = true;
        m_current = item ? item->text(Name).toStdString() : "";
        emit currentChanged();
        emit shownChanged();
    });
    connect(m_table, &QTreeWidget::itemDoubleClicked, this, &BufferList::editRequested);
    connect(&document, &LabDocument::opened, this, [this] {
        m_memory = {};
        m_chosenByUser = false;
    });
    connect(&document, &LabDocument::edited, this, &BufferList::list);
}

QLayout* BufferList::makeButtons() {
    auto* rows = new QVBoxLayout;
    QHBoxLayout* row = nullptr;
    const auto add = [&](const QString& text, const QString& tooltip, const std::function<void()>& action) {
        auto* button = new QToolButton;
        button->setText(text);
        button->setObjectName(text);
        button->setToolTip(tooltip);
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        connect(button, &QToolButton::clicked, this, action);
        row->addWidget(button);
    };
    const auto addAction = [&](const QString& text, const QString& tooltip, lab::Action action) {
        add(text, tooltip, [this, action] { emit actionRequested(action); });
    };
    rows->addLayout(row = new QHBoxLayout);
    addAction("Retain", "clRetainMemObject: one more reference", lab::Action::Retain);
    addAction("Release", "clReleaseMemObject: one reference less", lab::Action::Release);
    addAction("Write", "clEnqueueWriteBuffer: write its fill again", lab::Action::Write);
    addAction("Read", "clEnqueueReadBuffer", lab::Action::Read);
    addAction("Map", "clEnqueueMapBuffer", lab::Action::Map);
    addAction("Unmap", "clEnqueueUnmapMemObject", lab::Action::Unmap);
    rows->addLayout(row = new QHBoxLayout);
    add("Sub-buffer", "clCreateSubBuffer: its first half, which you can then change",
        [this] { addSubBuffer(); });
    add("New", "Add a buffer to the experiment", [this] { addBuffer(); });
    add("Delete", "Take this buffer out of the experiment", [this] { removeBuffer(); });
    add("Refill all", "Make every buffer anew, with one reference and its first contents",
        [this] { emit refillRequested(); });
    add("Save…", "Save its contents as .npy, CSV, PNG or raw bytes", [this] { emit saveRequested(); });
    return rows;
}

void BufferList::showMemory(lab::MemoryStatus memory) {
    m_memory = std::move(memory);
    list();
}

void BufferList::select(const std::string& name) {
    m_current = name;
    list();
    emit currentChanged();
}

void BufferList::selectOutput() {
    const auto output =
        std::ranges::find_if(m_memory.buffers.rbegin(), m_memory.buffers.rend(), &lab::BufferStatus::output);
    if (!m_chosenByUser && output != m_memory.buffers.rend() && output->name != m_current)
        select(output->name);
}

void BufferList::list() {
    const lab::Experiment& experiment = m_document.experiment();
    {
        const QSignalBlocker sameSelection(m_table);
        m_table->clear();
        for (const lab::BufferSpec& spec : experiment.buffers)
            addRow(spec.name, &spec);
        for (const lab::BufferStatus& buffer : m_memory.buffers)
            if (!experiment.buffer(buffer.name) && !buffer.parent.empty())
                addRow(buffer.name, nullptr);
        if (!m_table->currentItem() && m_table->topLevelItemCount() > 0)
            return select(m_table->topLevelItem(0)->text(Name).toStdString());
    }
    m_totals->setText(
        m_memory.buffers.empty()
            ? "Buffers are made by the first run."
            : qt("Requested " + formatBytes(m_memory.requestedBytes) + ", touched " +
                 formatBytes(m_memory.touchedBytes) +
                 (m_memory.residentBytes ? ", resident " + formatBytes(m_memory.residentBytes) : "")));
    emit shownChanged();
}

void BufferList::addRow(const std::string& name, const lab::BufferSpec* spec) {
    const lab::BufferStatus* buffer = m_memory.find(name);
    const std::string type = buffer ? data::Array{buffer->type, buffer->shape}.describe()
                                    : spec->type + (spec->shape.empty() ? "" : '[' + spec->shape + ']');
    const std::string& parent = buffer ? buffer->parent : spec->parent;
    auto* item =
        new QTreeWidgetItem(m_table, {qt(name), qt(type + (parent.empty() ? "" : " in " + parent)),
                                      buffer ? qt(formatBytes(buffer->bytes)) : "",
                                      buffer ? QString::number(buffer->references) : "", stateText(buffer)});
    item->setToolTip(Type, plainTooltip(item->text(Type)));
    item->setTextAlignment(Size, Qt::AlignRight | Qt::AlignVCenter);
    item->setTextAlignment(References, Qt::AlignCenter);
    if (buffer && buffer->references <= 0)
        item->setIcon(
            State, theme::iconOf(buffer->lingering ? findings::Severity::Note : findings::Severity::Warning));
    if (name == m_current)
        m_table->setCurrentItem(item);
}

void BufferList::addBuffer() {
    const std::string name = m_document.experiment().unusedName("buffer");
    m_document.restructure(
        [&](lab::Experiment& experiment) { experiment.buffers.push_back({.name = name, .shape = "1024"}); });
    select(name);
    emit editRequested();
}

void BufferList::addSubBuffer() {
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

void BufferList::removeBuffer() {
    const auto goes = [name = m_current](const auto& buffer) {
        return buffer.name == name || buffer.parent == name;
    };
    const bool made = std::erase_if(m_memory.buffers, goes) > 0;
    m_document.restructure([&](lab::Experiment& experiment) { std::erase_if(experiment.buffers, goes); });
    if (made)
        emit provideRequested();
}

} // namespace clscope::ui
