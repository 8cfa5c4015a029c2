#pragma once

#include "core/model/model.h"

#include <QStringList>

namespace clscope::ui {

/// What to trace, and how.
struct TraceRequest : session::Options {
    QStringList command;
    QString folder;
    QStringList environment; ///< NAME=VALUE, on top of the window's own.
    QStringList prefix;      ///< More of those, typed before the program as in a shell.
    QString unreadable;      ///< Why a value that was typed could not be taken, if one could not.

    /// A session does not hold its environment.
    static TraceRequest of(const session::Recording& recording);

    QStringList variables() const { return environment + prefix; } ///< Of two with one name, the later holds.
    /// Sets an option from text as the command line takes it.
    void take(const session::Option& option, const QString& text);
    /// What follows `clscope record`, defaults left out.
    QStringList recordArguments() const;
    /// Why it can't be started; empty when it can.
    QString problem() const;
};

/// Splits at spaces as a shell does, with its quotes and backslashes, and expands nothing but a leading `~/`.
QStringList splitWords(const QString& line);

/// "NAME='a b' ", as it stands before a command.
QString shellPrefix(const QStringList& variables);

/// The latest first.
QList<TraceRequest> recentTraces();
void rememberTrace(const TraceRequest& request);

} // namespace clscope::ui
