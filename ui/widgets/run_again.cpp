#include "ui/widgets/run_again.h"

#include "ui/state/run_group.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/panes.h"

#include <QBoxLayout>
#include <QPushButton>

namespace clscope::ui {

QPushButton* runAgainButton(Workspace& workspace, RunMode mode) {
    constexpr auto words = std::to_array<std::pair<const char*, const char*>>({
        {"Run again for plain times", "Only records the calls, so that the times are the program's own"},
        {"Run again with kernel checks",
         "Finds overruns, races and results used too early (--check-kernels)"},
        {"Run again with a profile", "Measures each kernel line's time and work (--profile-kernels)"},
        {"Run again with the data", "Keeps what every buffer held after every launch (--contents)"},
        {"Run again to find the line",
         "Checks the kernels and measures the data (--check-kernels --contents)"},
    });
    const auto& [text, help] = words[static_cast<std::size_t>(mode)];
    auto* button = new QPushButton(icon("again"), text);
    button->setToolTip(help);
    QObject::connect(button, &QPushButton::clicked, &workspace,
                     [&workspace, mode] { emit workspace.runRequested(mode); });
    const auto enable = [button, &workspace] { button->setEnabled(!workspace.runs().liveRun()); };
    QObject::connect(&workspace, &Workspace::changed, button, enable);
    enable();
    return button;
}

bool lacksRun(const Workspace& workspace, RunMode mode) {
    return workspace.session().kind() != SessionKind::Lab && !workspace.model().recording.command.empty() &&
           !workspace.runs().runIn(mode);
}

RunAgainPanel::RunAgainPanel(Workspace& workspace, RunMode mode, const QString& explanation, Shape shape)
    : View(workspace), m_mode(mode), m_explanation(new Caption(explanation, Caption::Style::Muted)),
      m_button(runAgainButton(workspace, mode)), m_lacking(m_button) {
    m_explanation->setWordWrap(true);
    if (shape == Shape::Page) {
        m_explanation->setAlignment(Qt::AlignCenter);
        auto* column = new QVBoxLayout(this);
        column->setSpacing(14);
        column->addStretch();
        column->addWidget(m_explanation);
        column->addWidget(m_button, 0, Qt::AlignCenter);
        column->addStretch();
        return;
    }
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins(10, 6, 8, 6);
    layout->addWidget(m_explanation, 1);
    layout->addWidget(m_button);
    stack(*(m_lacking = new QWidget), {divider(), row}, row);
    stack(*this, {m_lacking}, m_lacking);
}

void RunAgainPanel::setExplanation(const QString& text) {
    m_explanation->setText(text);
}

void RunAgainPanel::refresh(Changes /*changes*/) {
    m_lacking->setVisible(lacksRun(workspace(), m_mode));
}

} // namespace clscope::ui
