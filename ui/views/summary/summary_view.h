#pragma once

#include "core/query/overview.h"
#include "ui/state/background_task.h"
#include "ui/state/view.h"

class QBoxLayout;

namespace clscope::ui {

class BarList;
class Caption;
class RichText;
class TimeCard;

/// The session at a glance, or the part of it that the range and the filter leave: how it ended, what is
/// wrong, and where time and memory went.
class SummaryView : public View {
public:
    explicit SummaryView(Workspace& workspace, QWidget* parent = nullptr);

private:
    struct Tile {
        Caption* figure = nullptr;
        Caption* note = nullptr;

        void set(const std::string& figureText, const std::string& noteText) const;
    };

    void refresh(Changes changes) override;
    void forget() override;
    void restyle() override;

    void showCounts();
    void showFindings();
    QLayout* makeOffers();
    void addUp(BackgroundTask::Pace pace);

    std::string figure(const std::string& text) const;
    void showKernels();
    void showObjects();
    void showCalls();

    std::optional<query::Overview> m_overview;
    QBoxLayout* m_page;
    QWidget* m_findingsCard;
    std::map<RunMode, QWidget*> m_offers;
    Caption* m_command;
    RichText* m_ending;
    Tile m_wall, m_calls, m_launches, m_memory;
    RichText* m_findings;
    TimeCard* m_time;
    BarList* m_kernels;
    BarList* m_objects;
    BarList* m_functions;
    Caption* m_cost;
    BackgroundTask m_sampling;
    BackgroundTask m_adding;
    BackgroundTask m_costing;
};

} // namespace clscope::ui
