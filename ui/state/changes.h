#pragma once

#include <QFlags>

#include <cstdint>

namespace clscope::ui {

/// What a view is told has changed.
enum class Change : std::uint8_t {
    Session = 1, ///< Another model is shown, so every id is void. All the other changes are set too.
    Growth = 2,  ///< A live session has new rows or has ended. At most ten times a second.
    Findings = 4,
    Selected = 8,
    Cursor = 16,
    Range = 32,
    Filtered = 64,
    Notes = 128, ///< Or bookmarks.
};
Q_DECLARE_FLAGS(Changes, Change)
Q_DECLARE_OPERATORS_FOR_FLAGS(Changes)

} // namespace clscope::ui
