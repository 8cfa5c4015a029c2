#pragma once

#include "ui/state/background_task.h"
#include "ui/views/timeline/camera.h"
#include "ui/views/timeline/drawing.h"
#include "ui/views/timeline/hit.h"

#include <QAbstractScrollArea>

namespace clscope::ui::timeline {

/// The ruler and the rows, with the pointer's and the keys' effect on them.
class Canvas : public QAbstractScrollArea {
    Q_OBJECT
public:
    Canvas(Workspace& workspace, Camera& camera, QWidget* parent = nullptr);

    void refresh(Changes changes);
    void forget();

    void setArrowsShown(bool shown);
    /// The selected range; or the whole session, if there is none or it is fitted already.
    void fit();
    void zoomToSelection();
    /// Selects the next (+1) or previous (-1) failure or finding after the cursor.
    void goToMark(int direction);

    Viewport timeViewport() const;
    /// What the next frame will show.
    const Scene& scene();
    void drawOn(QPaintDevice& device);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;
    bool viewportEvent(QEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    /// From the press of a button to its release.
    struct Gesture {
        QPointF position; ///< Of the press; while panning, of the last move.
        Nanoseconds time = 0;
        bool pans = false;
        bool moved = false;
    };

    Stage stage() const;
    Hit hitAt(QPointF position);
    Nanoseconds timeAt(QPointF position) const;
    void invalidate();
    void layOut();
    void startTasks(Changes changes);
    void hover(const Item& item);
    void click(QPointF position);
    void selectHere(const Selection& selection, const Item& item);
    void selectNeighbour(int steps);
    void reveal(const Item& item);
    Item focusedItem() const;

    Workspace& m_workspace;
    Camera& m_camera;
    RowLayout m_layout;
    MarkedCalls m_marked;
    std::vector<query::FunctionLevels> m_functions;
    query::Loops m_loops;
    std::optional<MatchingLanes> m_matches;
    BackgroundTask m_marking;
    BackgroundTask m_findingFunctions;
    BackgroundTask m_findingLoops;
    BackgroundTask m_matching;
    Lettering m_lettering;
    std::optional<Scene> m_scene;

    bool m_arrows = true;
    Item m_hovered;
    Item m_clicked; ///< Tells a command from its call, which are one selection.
    /// Of the last click. Its selection may open the inspector, and so move things under a second click.
    std::optional<model::TimeRange> m_clickedSpan;
    bool m_selecting = false;
    std::optional<Gesture> m_gesture;
    std::optional<model::TimeRange> m_dragged;
};

} // namespace clscope::ui::timeline
