#pragma once

#include "ui/views/debugger/debug_pane.h"

#include <functional>

class QComboBox;
class QLineEdit;
class QListWidget;

namespace clscope::ui {

class ArrayViewer;
class Caption;

/// An expression, a condition or the path at one line, over all work-items of the launch.
class ItemsPane : public DebugPane {
public:
    /// `line` gives the one that the user has chosen in the source.
    ItemsPane(DebugControl& control, std::function<debug::SourceLine()> line);

    void ask();

protected:
    void showScene() override;

private:
    enum class Question : std::uint8_t { Value, Condition, Path };

    void showAnswer(const debug::Watched& watched, Question question, const QString& expression);
    void showNothing(const QString& why);
    void goTo(std::uint64_t number);

    std::function<debug::SourceLine()> m_line;
    std::shared_ptr<const debug::KernelSource> m_source; ///< That the answer is about,
    std::shared_ptr<const debug::KeptLaunch> m_launch;   ///< and so is this.
    twin::Line m_answeredLine;
    data::SharedArray m_times; ///< At which time of coming to the line each work-item is worth seeing.
    QComboBox* m_question;
    QLineEdit* m_expression;
    Caption* m_answer;
    ArrayViewer* m_viewer;
    QListWidget* m_items;
};

} // namespace clscope::ui
