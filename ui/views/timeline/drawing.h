#pragma once

#include "ui/views/timeline/labels.h"
#include "ui/views/timeline/scene.h"

#include <QPalette>

namespace clscope::ui::timeline {

struct Lettering {
    explicit Lettering(const QFont& font);

    Labels normal;
    Labels small;
    Labels bold;
};

/// What the parts of a frame are drawn with.
struct Easel {
    QPainter& painter;
    const Stage& stage;
    const QPalette& palette;
    Lettering& lettering;

    const model::Model& model() const { return stage.workspace.model(); }
    const Viewport& viewport() const { return stage.viewport; }
    /// Below the ruler and beside the rows' names.
    QRectF plotArea() const {
        return QRect(viewport().left, stage.top, viewport().width, stage.bottom - stage.top);
    }
};

/// The height of the strip at the bottom of the ruler that holds the marks of findings and failures.
inline constexpr int markStripHeight = 24;

void draw(const Easel& easel, const Scene& scene);

// The parts of draw().
void drawGrid(const Easel& easel);
void drawRuler(const Easel& easel, const Scene& scene);
void drawRow(const Easel& easel, const SceneRow& row);
void drawRowName(const Easel& easel, const SceneRow& row);
/// A command's wait in the queue and then at the device, as a band of the given height.
void drawPhases(const Easel& easel, const model::Command& command, double top, double height);

/// The time of the ruler's ticks in view, with their labels. Far into a session, they count from `origin`.
struct Graduation {
    std::vector<std::pair<Nanoseconds, QString>> ticks;
    QString origin;
};
Graduation graduate(const Viewport& viewport);

} // namespace clscope::ui::timeline
