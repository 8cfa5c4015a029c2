#include "tests/support/run.h"

#include "core/base/installation.h"

#include <QFile>
#include <QProcess>
#include <QTemporaryDir>

namespace clscope::test {

Finished run(const QStringList& command, const QStringList& environment) {
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    for (const QString& entry : environment)
        variables.insert(entry.section('=', 0, 0), entry.section('=', 1));
    QProcess process;
    process.setProcessEnvironment(variables);
    process.start(command.first(), command.mid(1));
    process.closeWriteChannel();
    if (!process.waitForFinished(280'000))
        return {-1, {}, command.join(' ') + ": " + process.errorString()};
    const int signalled = process.exitStatus() == QProcess::CrashExit ? 128 : 0;
    return {signalled + process.exitCode(), process.readAllStandardOutput(), process.readAllStandardError()};
}

Finished runClscope(const QStringList& arguments, const QStringList& environment) {
    return run(QStringList{clscopePath()} + arguments, environment);
}

Recorded record(const QStringList& command, const QStringList& options, const QStringList& environment) {
    static int count = 0;
    const QString session = scratchPath(QString("recorded-%1.clscope").arg(++count));
    return {
        runClscope(QStringList{"record", "-o", session} + options + QStringList{"--"} + command, environment),
        session};
}

QStringList onRusticl() {
    return {"OCL_ICD_VENDORS=/etc/OpenCL/vendors/rusticl.icd", "RUSTICL_ENABLE=llvmpipe"};
}

QString clscopePath() {
    return installation::commandLine().c_str();
}

QString programPath(const QString& name) {
    return (installation::commandLine().parent_path().parent_path() / "tests/programs/").c_str() + name;
}

QString sourcePath(const QString& inTree) {
    return CLSCOPE_SOURCE_DIR "/" + inTree;
}

QString scratchPath(const QString& name) {
    static const QTemporaryDir folder;
    return folder.filePath(name);
}

int lineOf(const QString& inTree, const QString& marker) {
    QFile file(sourcePath(inTree));
    file.open(QIODevice::ReadOnly);
    for (int line = 1; !file.atEnd(); ++line)
        if (file.readLine().contains(marker.toUtf8()))
            return line;
    qFatal("%s has no line with %s", qPrintable(inTree), qPrintable(marker));
}

} // namespace clscope::test
