#include "ui/views/debugger/memory_panes.h"

#include "ui/arrays/array_viewer.h"
#include "ui/state/text.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/panes.h"

#include <QComboBox>

#include <algorithm>

namespace clscope::ui {
namespace {

ViewedArray viewOf(const debug::LocalObject& local) {
    model::Interpretation shown{{}, local.layout.extents.empty() ? data::Shape{1} : local.layout.extents};
    if (const std::optional<data::ElementType> element = api::builtInType(local.layout.type.name))
        shown.type.element = *element;
    else
        shown.type.layout = data::structTypeOf(local.layout.type);
    if (shown.type.bytes() != local.layout.type.bytes)
        shown.shape.push_back(local.layout.type.bytes);
    return {.name = qt(local.name),
            .array = std::make_shared<data::Array>(shown.arrayOf(local.bytes)),
            .layout = shown.type.layout};
}

} // namespace

LocalMemoryPane::LocalMemoryPane(DebugControl& control)
    : DebugPane(control), m_choice(new QComboBox), m_unset(new Caption({}, Caption::Style::Muted)),
      m_viewer(new ArrayViewer) {
    m_choice->setAccessibleName("Local array");
    m_choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    stack(*this, {titleStrip(m_unset, {m_choice}), m_viewer}, m_viewer);
    connect(m_choice, &QComboBox::activated, this, &LocalMemoryPane::showObject);
}

void LocalMemoryPane::showScene() {
    if (std::exchange(m_isAsking, true) && control().isBusy())
        return;
    control().ask(
        [](Travel& travel) {
            return std::pair(travel.scene().position,
                             localMemoryAt(*travel.replay(), travel.scene().position));
        },
        [this](std::pair<debug::Position, std::vector<debug::LocalObject>> answer) {
            m_isAsking = false;
            m_objects = std::move(answer.second);
            const QString chosen = m_choice->currentText();
            m_choice->clear();
            for (const debug::LocalObject& local : m_objects)
                m_choice->addItem(qt(local.name));
            m_choice->setCurrentIndex(std::max(m_choice->findText(chosen), 0));
            showObject();
        },
        [this](const QString& why) {
            m_isAsking = false;
            m_unset->clear();
            m_viewer->showArray({.whyEmpty = why});
        });
}

void LocalMemoryPane::showObject() {
    m_choice->setVisible(m_objects.size() > 1);
    m_unset->clear();
    if (m_objects.empty())
        return m_viewer->showArray({.whyEmpty = "This kernel has no local memory."});
    const debug::LocalObject& local = m_objects.at(m_choice->currentIndex());
    std::uint64_t unset = 0;
    for (std::size_t at = 0; at < local.isSet.size(); at += local.layout.type.bytes)
        unset += local.isSet[at] == 0 ? 1 : 0;
    m_unset->setText(unset == 0 ? "As this work-item sees it after this step"
                                : qt("Not yet written, and shown as 0: " + counted(unset, "element")));
    ViewedArray viewed = viewOf(local);
    viewed.explain = [this, local](ChosenBytes bytes) {
        control().jump([local, bytes](Travel& travel) {
            const debug::Part part =
                partOf(local.layout, static_cast<std::int64_t>(bytes.offset), bytes.count);
            travel.goToWriter(
                valueOf(local.name + part.suffix, part.layout, local.bytes, local.isSet, part.offset),
                writerAt(*travel.replay(), travel.scene().position, local.object,
                         {bytes.offset, bytes.count}));
        });
    };
    m_viewer->showArray(std::move(viewed));
}

LaunchOutputPane::LaunchOutputPane(DebugControl& control)
    : DebugPane(control), m_choice(new QComboBox), m_change(new Caption({}, Caption::Style::Muted)),
      m_viewer(new ArrayViewer) {
    m_choice->setAccessibleName("Output");
    m_choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_change->setObjectName("outputChange");
    stack(*this, {titleStrip(m_change, {m_choice}), m_viewer}, m_viewer);
    connect(m_choice, &QComboBox::activated, this, &LaunchOutputPane::showMemory);
    connect(&control, &DebugControl::lineRefused, this, [this] {
        m_source.reset();
        m_change->setText("This is from before the edit");
    });
}

void LaunchOutputPane::showScene() {
    if (m_launch == scene().launch && m_source == scene().source)
        return;
    m_launch = scene().launch;
    m_source = scene().source;
    control().ask(
        [](Travel& travel) { return std::pair(travel.scene().launch, travel.replay()->outputs()); },
        [this](std::pair<std::shared_ptr<const debug::KeptLaunch>, std::vector<std::string>> answer) {
            if (answer.first != m_launch)
                return;
            m_outputs = std::move(answer.second);
            const QString chosen = m_choice->currentText();
            m_choice->clear();
            for (const debug::KeptLaunch::Argument& argument : m_launch->arguments)
                if (argument.memory && m_launch->memories[*argument.memory].mayChange)
                    m_choice->addItem(qt(argument.name), QVariant::fromValue(*argument.memory));
            m_choice->setCurrentIndex(std::max(m_choice->findText(chosen), 0));
            showMemory();
        },
        [this](const QString& why) {
            m_source.reset();
            m_choice->clear();
            m_viewer->showArray({.whyEmpty = why});
        });
}

void LaunchOutputPane::showMemory() {
    m_choice->setVisible(m_choice->count() > 1);
    m_change->clear();
    const std::size_t index = m_choice->currentData().toULongLong();
    if (m_choice->count() == 0 || index >= std::min(m_outputs.size(), m_launch->memories.size()))
        return m_viewer->showArray({.whyEmpty = "This launch can write no memory."});
    const debug::KeptLaunch::Memory& memory = m_launch->memories[index];
    const auto arrayOf = [&](const std::string& bytes) {
        return std::make_shared<data::Array>(memory.shown.arrayOf(bytes));
    };
    ViewedArray viewed{m_choice->currentText(),
                       arrayOf(m_outputs[index]),
                       memory.shown.type.layout,
                       {{"before", arrayOf(memory.before)}}};
    if (m_launch->hasOutput) {
        viewed.references.push_back({"recorded", arrayOf(memory.after)});
        const std::optional<std::uint64_t> first = firstDifferingByte(memory, m_outputs[index], memory.after);
        m_change->setText(
            first ? qt("It differs from the recorded output, first at " + memory.shown.placeOf(*first))
                  : "The same as the recorded output");
    }
    viewed.explain = [this, index, name = viewed.name.toStdString()](ChosenBytes bytes) {
        control().jump([=](Travel& travel) {
            const std::shared_ptr<debug::Replay> replay = travel.replay();
            const debug::Bytes part{bytes.offset, bytes.count};
            travel.goToWriter(
                valueOf(name, replay->launch().memories.at(index).shown, replay->outputs().at(index), part),
                writerIn(*replay, index, part)
                    .value_or(debug::Writer{.note = "No work-item of this launch writes it."}));
        });
    };
    m_viewer->showArray(std::move(viewed));
}

} // namespace clscope::ui
