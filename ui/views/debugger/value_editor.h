#pragma once

#include "ui/source/code_editor.h"

#include <QString>

#include <functional>
#include <map>
#include <vector>

namespace clscope::ui {

/// A kernel's source, with what each line did beside it.
class ValueEditor : public CodeEditor {
public:
    struct LineValues {
        QString text;
        std::uint64_t step = 0;
        bool isFault = false;
    };

    /// By line, from 1. Those of the `current` line are shown whole.
    void showValues(std::map<int, LineValues> values, int current);
    const std::map<int, LineValues>& values() const { return m_values; }

    std::function<void(std::uint64_t step)> onValueClick;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void scrollContentsBy(int across, int down) override;
    bool viewportEvent(QEvent* event) override;

private:
    /// What is left of a line's row, to the right of its code.
    QRect roomBeside(int line);
    const LineValues* valuesAt(QPoint point);
    void placeCurrentValues();

    std::map<int, LineValues> m_values;
    int m_current = 0;
    bool m_isCurrentBelow = false;
};

} // namespace clscope::ui
