#pragma once

#include "core/debug/values.h"
#include "ui/views/debugger/debug_control.h"

#include <QSet>
#include <QWidget>

#include <vector>

class QComboBox;
class QTreeWidget;
class QTreeWidgetItem;

namespace clscope::ui {

/// Where the present step's values came from, the call stack, and the variables after the step.
class ValuesPane : public QWidget {
    Q_OBJECT

public:
    explicit ValuesPane(DebugControl& control);

signals:
    void frameChosen(std::size_t record);

private:
    void showScene();
    QTreeWidgetItem* addOrigin(QTreeWidgetItem* parent, const debug::Use& use);
    void addOriginsOf(QTreeWidgetItem* item);
    void showVariables();
    void addPartsOf(QTreeWidgetItem* item);
    QTreeWidgetItem* addValue(QTreeWidgetItem* parent, const debug::Value& value, std::uint32_t variable);
    void goToLastWrite(const QTreeWidgetItem* item);

    struct Variable {
        const debug::Value* value;
        std::uint32_t variable;
    };

    DebugControl& m_control;
    debug::Position m_position;
    std::optional<debug::Use> m_focus;
    std::vector<debug::Use> m_uses; ///< By the number that an item of m_origins holds,
    std::vector<Variable> m_shown;  ///< and so are these for m_variables.
    std::vector<debug::Value> m_values;
    std::vector<std::size_t> m_stack;
    QSet<QString> m_expanded;
    QTreeWidget* m_origins;
    QComboBox* m_frames;
    QTreeWidget* m_variables;
};

} // namespace clscope::ui
