#pragma once

#include "ui/state/view.h"

class QToolButton;

namespace clscope::ui {

namespace timeline {
class Camera;
class Canvas;
class Overview;
} // namespace timeline

/// Threads, queues, memory and object lifetimes on one time axis. docs/reference/window.md explains it.
class TimelineView : public View {
    Q_OBJECT
public:
    explicit TimelineView(Workspace& workspace, QWidget* parent = nullptr);

    timeline::Camera& camera() const { return *m_camera; }
    timeline::Canvas& canvas() const { return *m_canvas; }
    timeline::Overview& overview() const { return *m_overview; }

protected:
    void refresh(Changes changes) override;
    void forget() override;
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeControls();

    timeline::Camera* m_camera;
    timeline::Canvas* m_canvas;
    timeline::Overview* m_overview;
    QToolButton* m_follow = nullptr;
    QToolButton* m_zoomToSelection = nullptr;
    QToolButton* m_nextMark = nullptr;
};

} // namespace clscope::ui
