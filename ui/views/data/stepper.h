#pragma once

#include "core/base/units.h"
#include "ui/state/text.h"

#include <QSpinBox>

namespace clscope::ui {

/// "Launch 3 of 12"
class Stepper : public QSpinBox {
public:
    explicit Stepper(const QString& name) {
        setAccessibleName(name);
        setPrefix(name + ' ');
        setKeyboardTracking(false);
    }

    /// Places count from 1. Zero comes before them all, and can't be stepped to.
    void showPlace(std::size_t place, std::size_t count) {
        const QSignalBlocker notTheUser(this);
        setRange(place == 0 ? 0 : 1, static_cast<int>(std::max(count, place)));
        setSuffix(" of " + qt(formatCount(count)));
        setValue(static_cast<int>(place));
    }
};

} // namespace clscope::ui
