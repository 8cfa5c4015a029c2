#pragma once

#include "ui/views/timeline/scene.h"

#include <QColor>

/// What the timeline says of its rows and boxes.
namespace clscope::ui::timeline {

struct RowName {
    QString name;
    QString detail;
};
RowName nameOf(const model::Model& model, const Row& row);
/// Written across a row to explain what it lacks; mostly empty.
QString remarkOn(const model::Model& model, const Row& row);
QColor trackColor(RowKey key, std::size_t track);

QString titleOf(const model::Model& model, const Item& item); ///< "clFinish", "scale", "buffer 2 (4 MiB)"
QString countOf(const Box& run);                              ///< "20,002 commands"

// Tooltips, as rich text.
QString tooltipOf(const model::Model& model, const Item& item);
QString tooltipOf(const model::Model& model, const Box& run, const Item& nearest);
QString tooltipOf(const model::Model& model, const ReferenceTick& tick);
QString tooltipOf(const Workspace& workspace, const FindingMark& mark);
QString tooltipOfTrack(const model::Model& model, RowKey key, Nanoseconds time);

} // namespace clscope::ui::timeline
