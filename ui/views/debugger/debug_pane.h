#pragma once

#include "ui/views/debugger/debug_control.h"

#include <QWidget>

namespace clscope::ui {

/// A part of the debugger that does no work while it is hidden.
class DebugPane : public QWidget {
public:
    explicit DebugPane(DebugControl& control) : m_control(control) {
        connect(&control, &DebugControl::sceneChanged, this, [this] {
            if (isVisible() && scene().position.trace)
                showScene();
        });
    }

protected:
    DebugControl& control() const { return m_control; }
    const DebugScene& scene() const { return m_control.scene(); }
    /// The scene has a trace.
    virtual void showScene() = 0;

    void showEvent(QShowEvent* /*event*/) override {
        if (scene().position.trace)
            showScene();
    }

private:
    DebugControl& m_control;
};

} // namespace clscope::ui
