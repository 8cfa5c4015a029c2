#pragma once

#include "ui/state/workspace.h"
#include "ui/views/timeline/camera.h"
#include "ui/views/timeline/viewport.h"

namespace clscope::ui::timeline {

/// The whole session in a strip: where its calls, commands, failures and findings are, and which part is in
/// view. Dragging that part moves the view, and dragging elsewhere chooses another.
class Overview : public QWidget {
    Q_OBJECT
public:
    Overview(const Workspace& workspace, Camera& camera, QWidget* parent = nullptr);

    Viewport timeViewport() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    /// All that the picture behind the window depends on.
    struct Content {
        const model::Model* model = nullptr;
        Nanoseconds end = 0;
        std::size_t calls = 0;
        QSize size;
        qint64 palette = 0;

        bool operator==(const Content&) const = default;
    };

    QRectF windowPlace() const;
    bool grabs(QPointF position) const;
    void drawActivity();

    const Workspace& m_workspace;
    Camera& m_camera;
    Content m_content;
    QPixmap m_activity;
    std::optional<double> m_pressedAt;
    bool m_grabbed = false;
    bool m_dragged = false;
};

} // namespace clscope::ui::timeline
