#pragma once

#include "ui/state/background_task.h"
#include "ui/state/view.h"

namespace clscope::ui {

class BarList;
class Caption;
class RichText;

/// The whole session at a glance: how it ended, what is wrong, and where time and memory went.
class SummaryView : public View {
public:
    explicit SummaryView(Workspace& workspace, QWidget* parent = nullptr);

private:
    struct Totals {
        model::TimeBreakdown time;
        std::vector<model::KernelStatistics> kernels;
        std::string tracingCost;
    };
    struct Tile {
        Caption* figure = nullptr;
        Caption* note = nullptr;

        void set(const std::string& figureText, const std::string& noteText) const;
    };

    void refresh(Changes changes) override;
    void forget() override { m_totals = {}; }
    void restyle() override;

    void showCounts();
    void showFindings();
    void showTime();
    void showKernels();
    void showObjects();
    void showCalls();

    Totals m_totals;
    Caption* m_command;
    RichText* m_ending;
    Tile m_wall, m_calls, m_launches, m_memory;
    RichText* m_findings;
    BarList* m_time;
    BarList* m_kernels;
    BarList* m_objects;
    BarList* m_functions;
    Caption* m_cost;
    BackgroundTask m_task;
};

} // namespace clscope::ui
