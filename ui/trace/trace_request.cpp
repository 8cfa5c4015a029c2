#include "ui/trace/trace_request.h"

#include "core/base/error.h"
#include "core/devices/other_device.h"
#include "core/model/describe.h"
#include "ui/state/text.h"
#include "ui/widgets/wording.h"

#include <QDir>
#include <QRegularExpression>
#include <QSettings>
#include <QStandardPaths>

namespace clscope::ui {

namespace {

QString programProblem(const TraceRequest& request) {
    const QString& program = request.command.front();
    if (!program.contains('/')) {
        QStringList path;
        for (const QString& entry : request.variables())
            path = entry.startsWith("PATH=") ? entry.section('=', 1).split(':') : path;
        if (!QStandardPaths::findExecutable(program, path).isEmpty())
            return {};
        const bool inFolder = QFileInfo(QDir(request.folder), program).isFile();
        return "There is no " + program + " on the PATH." +
               (inFolder ? " For the one in the folder, write ./" + program + '.' : "");
    }
    const QFileInfo file(QDir(request.folder), program);
    if (!file.isFile())
        return "There is no file " + QDir::cleanPath(file.absoluteFilePath()) + '.';
    return file.isExecutable()
               ? QString()
               : program + " is not executable. For a script, give its interpreter as the program.";
}

} // namespace

TraceRequest TraceRequest::of(const session::Recording& recording) {
    return {recording, commandLineOf(recording), qt(recording.folder)};
}

void TraceRequest::take(const session::Option& option, const QString& text) {
    try {
        option.set(*this, text.trimmed().toStdString());
    } catch (const Error& error) {
        unreadable = qt(error.what()) + '.';
    }
}

QStringList TraceRequest::recordArguments() const {
    QStringList words;
    for (const std::string& word : session::argumentsFor(*this))
        words << qt(word);
    return words << "--" << command;
}

QString TraceRequest::problem() const {
    if (command.isEmpty() || command.front().isEmpty())
        return "Name the program to trace.";
    if (!folder.isEmpty() && !QFileInfo(folder).isDir())
        return "There is no folder " + folder + '.';
    for (const QString& entry : environment)
        if (entry.indexOf('=') < 1 || entry.section('=', 0, 0).contains(' '))
            return "“" + entry + "” in the environment is not NAME=VALUE.";
    try {
        if (!asDevice.empty())
            devices::otherDeviceNamed(asDevice, folder.toStdString());
    } catch (const Error& error) {
        return qt(error.what()) + '.';
    }
    return unreadable.isEmpty() ? programProblem(*this) : unreadable;
}

QStringList splitWords(const QString& line) {
    // A space, or a piece of a word: 'single', "double", \escaped or any other character.
    static const QRegularExpression piece(R"re((\s+)|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|(.))re");
    static const QRegularExpression escape(R"(\\(["\\$`]))");
    QStringList words;
    bool inWord = false;
    for (const QRegularExpressionMatch& match : piece.globalMatch(line)) {
        const int kind = match.lastCapturedIndex();
        const bool starts = !std::exchange(inWord, kind != 1);
        if (!inWord)
            continue;
        if (starts)
            words.emplaceBack();
        const bool home = starts && line.mid(match.capturedStart(), 2) == "~/";
        words.back() += home        ? QDir::homePath()
                        : kind == 3 ? match.captured(kind).replace(escape, R"(\1)")
                                    : match.captured(kind);
    }
    return words;
}

QString shellPrefix(const QStringList& variables) {
    QString text;
    for (const QString& entry : variables)
        text += entry.section('=', 0, 0) + '=' + shellWords({entry.section('=', 1)}) + ' ';
    return text;
}

QList<TraceRequest> recentTraces() {
    QSettings settings;
    QList<TraceRequest> requests(settings.beginReadArray("traces"));
    for (int index = 0; TraceRequest & request : requests) {
        settings.setArrayIndex(index++);
        request.command = settings.value("command").toStringList();
        request.folder = settings.value("folder").toString();
        request.environment = settings.value("environment").toStringList();
        request.prefix = settings.value("prefix").toStringList();
        for (const session::Option& option : session::allOptions())
            request.take(option, settings.value(option.key).toString());
    }
    return requests;
}

void rememberTrace(const TraceRequest& request) {
    constexpr int remembered = 10;
    QList<TraceRequest> requests = recentTraces();
    requests.removeIf([&](const TraceRequest& old) {
        return old.command == request.command && old.prefix == request.prefix;
    });
    requests.prepend(request);
    QSettings settings;
    settings.beginWriteArray("traces");
    for (int index = 0; const TraceRequest& kept : requests.mid(0, remembered)) {
        settings.setArrayIndex(index++);
        settings.setValue("command", kept.command);
        settings.setValue("folder", kept.folder);
        settings.setValue("environment", kept.environment);
        settings.setValue("prefix", kept.prefix);
        for (const session::Option& option : session::allOptions())
            if (!option.isForOneRun())
                settings.setValue(option.key, qt(option.textIn(kept)));
    }
    settings.endArray();
}

} // namespace clscope::ui
