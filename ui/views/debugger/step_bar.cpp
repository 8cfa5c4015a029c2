#include "ui/views/debugger/step_bar.h"

#include "ui/state/text.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/panes.h"

#include <QAction>
#include <QCompleter>
#include <QMenu>
#include <QSlider>
#include <QToolBar>
#include <QToolButton>

#include <algorithm>

namespace clscope::ui {

using debug::Direction;
using debug::Stride;

StepBar::StepBar(DebugControl& control, QWidget& page)
    : m_control(control), m_page(page), m_bar(new QToolBar), m_launch(textField("Launch", "kernel:1")),
      m_item(textField("Work-item", "0")), m_slider(new QSlider(Qt::Horizontal)),
      m_step(new Caption({}, Caption::Style::Muted)),
      m_runs(menuButton("Compare with", "Find the first value that differs in another run of this launch")) {
    m_bar->setIconSize({16, 16});
    stack(*this, {m_bar}, m_bar);
    m_back = addAction("Back to the previous value", "back", {"Ctrl+["}, [this] { m_control.goBack(); });
    for (QLineEdit* field : {m_launch, m_item}) {
        auto* label = new QLabel(field->accessibleName());
        label->setContentsMargins(8, 0, 4, 0);
        field->setFixedWidth(fontMetrics().averageCharWidth() * (field == m_launch ? 21 : 13));
        m_bar->addWidget(label);
        m_bar->addWidget(field);
    }
    m_launch->setToolTip("A kernel's name, and which of its launches");
    m_item->setToolTip(
        "Its global id. F7 and F8 go to the same moment in a neighbour, and with Shift in dimension 1.");
    m_bar->addSeparator();
    addSteps();
    addNeighbours();
    m_slider->setAccessibleName("Step");
    m_slider->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    m_step->setObjectName("stepNumber");
    m_step->setContentsMargins(8, 0, 8, 0);
    for (QWidget* part : std::initializer_list<QWidget*>{m_slider, m_step, m_runs})
        m_bar->addWidget(part);

    connect(m_launch, &QLineEdit::returnPressed, this,
            [this] { emit launchTyped(m_launch->text().trimmed()); });
    connect(m_item, &QLineEdit::returnPressed, this, [this] {
        m_control.jump([text = m_item->text().toStdString()](Travel& travel) {
            const std::shared_ptr<debug::Replay> replay = travel.replay();
            travel.goTo(
                sameMomentIn(*replay, travel.scene().position, replay->launch().grid.itemNamed(text)));
            travel.scene().headline.clear();
        });
    });
    connect(m_slider, &QSlider::valueChanged, this, [this](int value) {
        const std::uint64_t last = m_control.scene().position.trace->steps() - 1;
        m_control.slide([step = last * value / std::max(m_slider->maximum(), 1)](Travel& travel) {
            travel.goTo(positionAt(*travel.replay(), travel.scene().position.trace->item(), step));
        });
    });
    connect(&menuOf(m_runs), &QMenu::aboutToShow, this, &StepBar::listRuns);
    connect(&control, &DebugControl::sceneChanged, this, &StepBar::showScene);
    showScene();
}

QAction* StepBar::addAction(const QString& text, const QString& picture, const QKeySequence& key,
                            const std::function<void()>& act) {
    auto* action = new QAction(picture.isEmpty() ? QIcon() : icon(picture), text, &m_page);
    action->setObjectName(text);
    action->setShortcut(key);
    action->setToolTip(text + " (" + key.toString(QKeySequence::NativeText) + ')');
    connect(action, &QAction::triggered, this, act);
    m_page.addAction(action);
    if (!picture.isEmpty())
        m_bar->addAction(action);
    return m_actions.emplaceBack(action);
}

void StepBar::addSteps() {
    const auto addStep = [this](const QString& text, const QString& picture, const char* key, Stride stride,
                                Direction direction) {
        addAction(text, picture, QKeySequence(key), [this, stride, direction] {
            m_control.step([=](Travel& travel) {
                travel.goTo(moved(*travel.replay(), travel.scene().position, stride, direction));
            });
        });
    };
    addAction("Run back to the cursor's line", "run-back-to-line", {"Ctrl+F9"},
              [this] { emit runRequested(Direction::Backwards); });
    addStep("Step back out", "step-back-out", "Ctrl+Shift+F11", Stride::Out, Direction::Backwards);
    addStep("Step back into", "step-back-into", "Ctrl+F11", Stride::Into, Direction::Backwards);
    addStep("Step back over", "step-back-over", "Ctrl+F10", Stride::Over, Direction::Backwards);
    m_bar->addSeparator();
    addStep("Step over", "step-over", "F10", Stride::Over, Direction::Forwards);
    addStep("Step into", "step-into", "F11", Stride::Into, Direction::Forwards);
    addStep("Step out", "step-out", "Shift+F11", Stride::Out, Direction::Forwards);
    addAction("Run to the cursor's line", "run-to-line", {"F9"},
              [this] { emit runRequested(Direction::Forwards); });
    m_bar->addSeparator();
}

void StepBar::addNeighbours() {
    const auto addNeighbour = [this](const QString& text, const char* key, std::size_t axis, int distance) {
        addAction(text, {}, QKeySequence(key), [this, axis, distance] {
            m_control.step([=](Travel& travel) {
                debug::Triple item = travel.scene().position.trace->item();
                item[axis] += distance;
                if (!travel.scene().launch->grid.has(item))
                    throw Error("the launch has no work-item on that side");
                travel.goTo(sameMomentIn(*travel.replay(), travel.scene().position, item));
                travel.scene().headline.clear();
            });
        });
    };
    addNeighbour("The previous work-item", "F7", 0, -1);
    addNeighbour("The next work-item", "F8", 0, 1);
    addNeighbour("The work-item above", "Shift+F7", 1, -1);
    addNeighbour("The work-item below", "Shift+F8", 1, 1);
}

void StepBar::offerKernels(const QStringList& names) {
    m_launch->setCompleter(new QCompleter(names, m_launch));
}

void StepBar::listRuns() {
    using Kind = debug::Replay::Kind;
    const DebugScene& scene = m_control.scene();
    QMenu& menu = menuOf(m_runs);
    menu.clear();
    for (const bool isOfThisItem : {true, false}) {
        const std::optional<debug::Triple> item =
            isOfThisItem ? std::optional(scene.position.trace->item()) : std::nullopt;
        menu.addSection(isOfThisItem ? "In this work-item" : "In the first output that differs");
        const auto add = [&](const QString& text, const QString& otherRun, Kind kind,
                             const std::string& device, bool withEdit) {
            menu.addAction(QString(text).replace('&', "&&"), this, [=, this] {
                m_control.jump([=](Travel& travel) {
                    const DebugScene& now = travel.scene();
                    travel.compareWith(
                        *travel.debugger().variantOf(now.launch->command, kind, device,
                                                     withEdit ? std::optional(*now.source) : std::nullopt),
                        otherRun, item);
                });
            });
        };
        add("Double precision", "in double precision", Kind::InDouble, {}, true);
        for (const devices::Device& device : scene.otherDevices)
            add(qt(device.name), "on " + qt(device.name), scene.isEdited ? Kind::Edited : Kind::AsRecorded,
                device.id, true);
        if (scene.isEdited)
            add("The kernel before the edit", "before the edit", Kind::AsRecorded, {}, false);
        if (scene.rival)
            menu.addAction(qt("The kernel of " + scene.rival->title).replace('&', "&&"), this, [this, item] {
                m_control.jump([item](Travel& travel) { travel.compareWithRival(item); });
            });
    }
}

void StepBar::showScene() {
    constexpr std::uint64_t longestSlider = 1 << 30;
    const DebugScene& scene = m_control.scene();
    const debug::SharedTrace& trace = scene.position.trace;
    for (QAction* action : m_actions)
        action->setEnabled(action == m_back ? m_control.canGoBack() : trace != nullptr);
    for (QWidget* part : std::initializer_list<QWidget*>{m_item, m_slider, m_runs})
        part->setEnabled(trace != nullptr);
    m_launch->setText(trace ? qt(scene.launch->kernel) + ':' + QString::number(scene.launch->number)
                            : qt(scene.needsTracing ? scene.needsTracing->launch : ""));
    m_launch->setCursorPosition(0);
    m_item->setText(trace ? qt(scene.launch->grid.nameOf(trace->item())).remove('(').remove(')') : "");
    m_step->setText(
        trace ? qt("Step " + formatCount(scene.position.step) + " of " + formatCount(trace->steps() - 1))
              : "");
    if (!trace)
        return;
    // The slider keeps its length while the number beside it grows.
    m_step->setFixedWidth(fontMetrics().horizontalAdvance(
                              qt("Step  of " + formatCount(trace->steps()) + formatCount(trace->steps()))) +
                          24);
    const QSignalBlocker notTheUser(m_slider);
    const std::uint64_t last = trace->steps() - 1, length = std::min(last, longestSlider);
    m_slider->setMaximum(static_cast<int>(length));
    m_slider->setPageStep(std::max(m_slider->maximum() / 20, 1));
    if (!m_slider->isSliderDown())
        m_slider->setValue(static_cast<int>(scene.position.step * length / std::max<std::uint64_t>(last, 1)));
}

} // namespace clscope::ui
