#pragma once

#include "ui/state/background_task.h"
#include "ui/state/view.h"
#include "ui/views/objects/census.h"

class QComboBox;
class QStackedWidget;

namespace clscope::ui {

class Caption;
class MemoryCharts;
class ObjectList;
class RowTable;

/// Memory and live objects over time, and below that the objects, or who held the memory at one moment.
class ObjectsView : public View {
    Q_OBJECT
public:
    explicit ObjectsView(Workspace& workspace, QWidget* parent = nullptr);

    MemoryCharts& charts() const { return *m_charts; }
    const Census& census() const { return m_census; }

protected:
    void refresh(Changes changes) override;
    void forget() override;

private:
    enum class Moment : std::uint8_t { Peak, Cursor, End };

    QWidget* makeHoldings();
    void addHoldingTable(Grouping grouping);

    void selectAtMoment(model::ObjectId object);
    void count(BackgroundTask::Pace pace);
    void showCensus(Census census);

    void tracePart(BackgroundTask::Pace pace);

    MemoryCharts* m_charts;
    QComboBox* m_moment;
    Caption* m_summary;
    QComboBox* m_grouping;
    QStackedWidget* m_pages;
    std::array<RowTable*, 3> m_holdingTables{};
    ObjectList* m_list;
    Census m_census;
    std::optional<Kinship> m_chosen;
    bool m_choosing = false;
    BackgroundTask m_counting;

    BackgroundTask m_tracing;
};

} // namespace clscope::ui
