#pragma once

#include "ui/state/background_task.h"
#include "ui/state/view.h"
#include "ui/views/memory/census.h"

class QComboBox;
class QStackedWidget;
class QTabBar;

namespace clscope::ui {

class Caption;
class MemoryCharts;
class RowTable;

/// Memory and live objects over time, and below that who held them at one moment.
class MemoryView : public View {
    Q_OBJECT
public:
    explicit MemoryView(Workspace& workspace, QWidget* parent = nullptr);

    MemoryCharts& charts() const { return *m_charts; }
    const Census& census() const { return m_census; }

protected:
    void refresh(Changes changes) override;
    void forget() override;

private:
    enum class Moment : std::uint8_t { Peak, Cursor, End };

    QWidget* makeTables();
    void addHoldingTable(Grouping grouping);
    void addObjectTable();
    void selectAtMoment(model::ObjectId object);
    void count(BackgroundTask::Pace pace);
    void showCensus(Census census);
    void sortObjects();
    void tracePart(BackgroundTask::Pace pace);

    MemoryCharts* m_charts;
    QComboBox* m_moment;
    Caption* m_summary;
    QTabBar* m_tabs;
    QStackedWidget* m_pages;
    std::array<RowTable*, 3> m_holdingTables{};
    RowTable* m_objectTable = nullptr;
    Census m_census;
    std::optional<Kinship> m_chosen;
    bool m_choosing = false;
    BackgroundTask m_counting;
    BackgroundTask m_sorting;
    BackgroundTask m_tracing;
};

} // namespace clscope::ui
