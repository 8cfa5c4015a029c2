#pragma once

#include "ui/views/timeline/scene.h"

namespace clscope::ui::timeline {

/// What is under the pointer.
struct Hit {
    Item item;
    Selection selection;                  ///< What a click selects.
    std::optional<model::TimeRange> span; ///< What a double click zooms to.
    std::optional<RowKey> toggle;         ///< What a click opens or closes.
    QString tooltip;
};

Hit hitTest(const Stage& stage, const Scene& scene, QPointF position);

} // namespace clscope::ui::timeline
