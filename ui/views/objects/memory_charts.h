#pragma once

#include "ui/charts/chart.h"
#include "ui/charts/failures.h"
#include "ui/state/workspace.h"

class QCheckBox;

namespace clscope::ui {

/// Bytes over time beside live objects over time. They zoom together.
class MemoryCharts : public QWidget {
    Q_OBJECT
public:
    explicit MemoryCharts(Workspace& workspace, QWidget* parent = nullptr);

    void refresh(Changes changes);
    /// A part of the requested bytes, drawn in front of them.
    void setPart(const QString& name, std::optional<model::Series> series);
    void setMoment(Nanoseconds time);

    Chart& bytes() const { return *m_bytes; }
    Chart& counts() const { return *m_counts; }

signals:
    void momentChosen(); ///< A click has moved the cursor.

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void connectChart(Chart& chart);
    Interval whole() const;
    void redraw();
    void drawBytes(Interval view);
    void drawCounts(Interval view);
    Curve curveOf(const model::Series& series, Interval view) const;
    std::optional<FailureGroup> failureNear(double time) const;
    QString describe(double time) const;

    Workspace& m_workspace;
    Chart* m_bytes;
    Chart* m_counts;
    QCheckBox* m_resident;
    QCheckBox* m_toLimit;
    QWidget* m_fit;
    std::optional<Interval> m_zoom;
    QString m_partName;
    std::optional<model::Series> m_part;
};

} // namespace clscope::ui
