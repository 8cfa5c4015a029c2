#include "ui/trace/trace_request.h"

#include "core/base/error.h"
#include "core/model/describe.h"
#include "core/model/launch_numbers.h"
#include "ui/state/text.h"
#include "ui/widgets/wording.h"

#include <QDir>
#include <QRegularExpression>
#include <QSettings>
#include <QStandardPaths>

namespace clscope::ui {

namespace {

const QStringList stackNames{"off", "default", "all"};
const QStringList timingNames{"off", "sampled", "all"};
const QStringList groupNames{"none", "sample", "all"};

template <typename Enum>
Enum choiceNamed(const QStringList& names, const QVariant& name, Enum otherwise) {
    const qsizetype index = names.indexOf(name.toString());
    return index < 0 ? otherwise : static_cast<Enum>(index);
}

QString programProblem(const TraceRequest& request) {
    const QString& program = request.command.front();
    if (!program.contains('/')) {
        QStringList path;
        for (const QString& entry : request.environment)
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
    return {.command = commandLineOf(recording),
            .folder = qt(recording.folder),
            .sanitize = recording.sanitize,
            .checkKernels = recording.checkKernels,
            .profileKernels = recording.profileKernels,
            .contents = recording.contents,
            .stacks = recording.stacks,
            .deviceTiming = recording.deviceTiming,
            .inspectedGroups = recording.inspectedGroups};
}

QStringList TraceRequest::recordArguments() const {
    QStringList words;
    if (contents)
        words << "--contents";
    if (sanitize || checkKernels)
        words << (checkKernels ? "--check-kernels" : "--sanitize");
    if (profileKernels)
        words << "--profile-kernels";
    if (stacks != session::Stacks::Default)
        words << "--stacks" << stackNames[static_cast<int>(stacks)];
    if (deviceTiming != session::DeviceTiming::All)
        words << "--device-timing" << timingNames[static_cast<int>(deviceTiming)];
    if (checkKernels && inspectedGroups != twin::Groups::Sample)
        words << "--check-groups" << groupNames[static_cast<int>(inspectedGroups)];
    for (const auto& [option, seconds] : {std::pair{"--start-after", startAfterSeconds},
                                          {"--duration", durationSeconds},
                                          {"--timeout", timeoutSeconds}})
        if (seconds > 0)
            words << option << QString::number(seconds);
    if (contents && !contentsBudget.isEmpty())
        words << "--contents-budget" << contentsBudget;
    if (!maxSize.isEmpty())
        words << "--max-size" << maxSize;
    if (!captureLaunch.isEmpty())
        words << "--capture-launch" << captureLaunch;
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
        for (const QString& size : {contents ? contentsBudget : QString(), maxSize})
            if (!size.isEmpty())
                parseBytes(size.toStdString());
    } catch (const Error& error) {
        return qt(error.what()) + '.';
    }
    return programProblem(*this);
}

QString captureOptionFor(const model::Model& model, model::CommandId launch) {
    return qt(nameOf(model, launch)) + ':' + QString::number(launchNumberOf(model, launch));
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

QList<TraceRequest> recentTraces() {
    QSettings settings;
    QList<TraceRequest> requests(settings.beginReadArray("traces"));
    for (int index = 0; TraceRequest & request : requests) {
        settings.setArrayIndex(index++);
        request = {
            .command = settings.value("command").toStringList(),
            .folder = settings.value("folder").toString(),
            .environment = settings.value("environment").toStringList(),
            .sanitize = settings.value("sanitize").toBool(),
            .checkKernels = settings.value("checkKernels").toBool(),
            .profileKernels = settings.value("profileKernels").toBool(),
            .contents = settings.value("contents").toBool(),
            .stacks = choiceNamed(stackNames, settings.value("stacks"), request.stacks),
            .deviceTiming = choiceNamed(timingNames, settings.value("deviceTiming"), request.deviceTiming),
            .timeoutSeconds = settings.value("timeout").toInt(),
            .inspectedGroups = choiceNamed(groupNames, settings.value("groups"), request.inspectedGroups),
            .startAfterSeconds = settings.value("startAfter").toInt(),
            .durationSeconds = settings.value("duration").toInt(),
            .contentsBudget = settings.value("contentsBudget").toString(),
            .maxSize = settings.value("maxSize").toString()};
    }
    return requests;
}

void rememberTrace(const TraceRequest& request) {
    constexpr int remembered = 10;
    QList<TraceRequest> requests = recentTraces();
    requests.removeIf([&](const TraceRequest& old) { return old.command == request.command; });
    requests.prepend(request);
    QSettings settings;
    settings.beginWriteArray("traces");
    for (int index = 0; const TraceRequest& kept : requests.mid(0, remembered)) {
        settings.setArrayIndex(index++);
        settings.setValue("command", kept.command);
        settings.setValue("folder", kept.folder);
        settings.setValue("environment", kept.environment);
        settings.setValue("sanitize", kept.sanitize);
        settings.setValue("checkKernels", kept.checkKernels);
        settings.setValue("contents", kept.contents);
        settings.setValue("profileKernels", kept.profileKernels);
        settings.setValue("stacks", stackNames[static_cast<int>(kept.stacks)]);
        settings.setValue("deviceTiming", timingNames[static_cast<int>(kept.deviceTiming)]);
        settings.setValue("timeout", kept.timeoutSeconds);
        settings.setValue("groups", groupNames[static_cast<int>(kept.inspectedGroups)]);
        settings.setValue("startAfter", kept.startAfterSeconds);
        settings.setValue("duration", kept.durationSeconds);
        settings.setValue("contentsBudget", kept.contentsBudget);
        settings.setValue("maxSize", kept.maxSize);
    }
    settings.endArray();
}

} // namespace clscope::ui
