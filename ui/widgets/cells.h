#pragma once

#include "core/report/table.h"

#include <QColor>
#include <QIcon>

namespace clscope::ui {

/// What a table shows in one place.
struct Cell {
    QString text;
    QIcon icon;
    QColor color;                ///< Of the text, if not the usual.
    QString link;                ///< Where a click on the text leads; see links.h.
    QString tooltip;             ///< Plain text. Without one, text that does not fit is its own tooltip.
    std::optional<double> value; ///< What a small table sorts by, if not by the text.
    double bar = 0;              ///< The share of the cell that is filled behind the text.
    QColor barColor;
    QIcon mark; ///< At the right edge.
    Qt::TextElideMode elide = Qt::ElideRight;
};

/// Cells that read the same in every table.
namespace cells {

Cell muted(const QString& text);
Cell count(std::uint64_t count);
Cell bytes(std::uint64_t bytes);
Cell bandwidth(double bytesPerSecond);
Cell duration(Nanoseconds duration);
Cell moment(Nanoseconds time);
/// A cell of one of the report's tables, with its bar in that colour.
Cell of(const report::Table::Cell& cell, const QColor& barColor);
/// With "≈" when it is an estimate, and a bar for its share of `whole`.
Cell totalDeviceTime(const model::DeviceTimes& times, Nanoseconds whole, const QColor& color);
/// `figure` of a command that was measured, or else why it was not.
Cell deviceTime(const model::Command& command, Nanoseconds figure);
Cell object(const model::Model& model, model::ObjectId id);
Cell site(const model::Model& model, model::CallId call);
Cell error(int code);

} // namespace cells

} // namespace clscope::ui
