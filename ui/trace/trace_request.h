#pragma once

#include "core/model/model.h"

#include <QStringList>

namespace clscope::ui {

/// What to trace, and how.
struct TraceRequest {
    QStringList command;
    QString folder;
    QStringList environment; ///< NAME=VALUE, on top of the window's own.
    bool sanitize = false;
    bool checkKernels = false;
    bool profileKernels = false;
    bool contents = false;
    session::Stacks stacks = session::Stacks::Default;
    session::DeviceTiming deviceTiming = session::DeviceTiming::All;
    int timeoutSeconds = 0; ///< Zero for none.
    QString captureLaunch;  ///< KERNEL:NTH, or empty.
    twin::Groups inspectedGroups = twin::Groups::Sample;
    int startAfterSeconds = 0;
    int durationSeconds = 0; ///< Zero for the whole run.
    QString contentsBudget;  ///< Sizes as the command line takes them, or empty for its defaults.
    QString maxSize;

    /// A session does not hold its environment.
    static TraceRequest of(const session::Recording& recording);

    /// What follows `clscope record`, defaults left out.
    QStringList recordArguments() const;
    /// Why it can't be started; empty when it can.
    QString problem() const;
};

/// The KERNEL:NTH that makes another run capture this launch.
QString captureOptionFor(const model::Model& model, model::CommandId launch);

/// Splits at spaces as a shell does, with its quotes and backslashes, and expands nothing but a leading `~/`.
QStringList splitWords(const QString& line);

/// The latest first.
QList<TraceRequest> recentTraces();
void rememberTrace(const TraceRequest& request);

} // namespace clscope::ui
