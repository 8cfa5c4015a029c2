#pragma once

#include <QStringList>

/// Running clscope and the client programs from a test.
namespace clscope::test {

struct Finished {
    int status = 0; ///< The exit status, or 128 + the signal.
    QString out;
    QString err;
};

/// Runs a command to its end. `environment` holds NAME=VALUE entries that are added to the test's own.
Finished run(const QStringList& command, const QStringList& environment = {});
Finished runClscope(const QStringList& arguments, const QStringList& environment = {});

struct Recorded : Finished {
    QString session;
};

/// `clscope record OPTIONS -- COMMAND`, into a new scratch file.
Recorded record(const QStringList& command, const QStringList& options = {},
                const QStringList& environment = {});

/// The environment that puts rusticl in PoCL's place.
QStringList onRusticl();

QString clscopePath();
QString programPath(const QString& name);  ///< The program built from tests/programs/**/NAME.c or .cpp.
QString sourcePath(const QString& inTree); ///< A file of the source tree.
QString scratchPath(const QString& name);  ///< In a folder that is removed when the test ends.

/// The number of the first line of a source-tree file that holds `marker`.
int lineOf(const QString& inTree, const QString& marker);

} // namespace clscope::test
