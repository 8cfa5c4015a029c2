#pragma once

#include "core/lab/sweep.h"

#include <QWidget>

class QProgressBar;
class QTreeWidget;

namespace clscope::ui {

class Chart;

/// A sweep's progress, and its variants' times as a plot and a table, with devices side by side.
class SweepPanel : public QWidget {
public:
    SweepPanel();

    void showSweep(const lab::SweepResult& sweep);

private:
    void plot(const lab::SweepResult& sweep);

    QProgressBar* m_progress;
    Chart* m_chart;
    QTreeWidget* m_table;
};

} // namespace clscope::ui
