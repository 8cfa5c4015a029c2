#include "ui/state/run_mode.h"

#include "ui/state/page.h"
#include "ui/state/text.h"

#include <QDir>
#include <QRegularExpression>

namespace clscope::ui {

bool wasRunIn(RunMode mode, const session::Options& options) {
    switch (mode) {
    case RunMode::Checked: return options.checkKernels;
    case RunMode::Profiled: return options.profileKernels;
    case RunMode::WithData: return options.contents && options.captureLaunch.empty();
    case RunMode::CheckedWithData: return options.checkKernels && wasRunIn(RunMode::WithData, options);
    case RunMode::Plain: break;
    }
    return !options.sanitize && !options.needsSource() && options.captureLaunch.empty();
}

void setRunMode(session::Options& options, RunMode mode) {
    options.sanitize = false;
    options.checkKernels = mode == RunMode::Checked || mode == RunMode::CheckedWithData;
    options.profileKernels = mode == RunMode::Profiled;
    options.contents = mode == RunMode::WithData || mode == RunMode::CheckedWithData;
    options.captureLaunch.clear();
}

QString titleOfRun(const session::Options& options) {
    QStringList parts;
    for (const auto& [applies, title] : {std::pair(wasRunIn(RunMode::Plain, options), "Plain"),
                                         {options.checkKernels, "Checked"},
                                         {options.sanitize && !options.checkKernels, "Sanitized"},
                                         {options.profileKernels, "Profile"},
                                         {wasRunIn(RunMode::WithData, options), "Data"}})
        if (applies)
            parts << title;
    if (!options.captureLaunch.empty())
        parts << "Launch " + qt(options.captureLaunch);
    return parts.join(" + ");
}

QString siblingOf(const QString& path, const session::Options& run) {
    static const QRegularExpression noLetters(R"(\W+)");
    const QFileInfo file(path);
    return file.dir().filePath(file.completeBaseName() + '-' +
                               titleOfRun(run).toLower().replace(noLetters, "-") + ".clscope");
}

QStringList siblingsOf(const QString& path) {
    const QFileInfo file(path);
    const QRegularExpression name('^' + QRegularExpression::escape(file.completeBaseName()) +
                                  R"(-(plain|checked|sanitized|profile|data|launch)\b)");
    QStringList siblings;
    for (const QString& other : file.dir().entryList({"*.clscope"}, QDir::Files).filter(name))
        siblings << file.dir().filePath(other);
    return siblings;
}

std::optional<RunMode> modeFor(Page page) {
    switch (page) {
    case Page::Start:
    case Page::Devices:
    case Page::Findings:
    case Page::Failures:
    case Page::Lab: return {};
    case Page::Data:
    case Page::Debugger: return RunMode::WithData;
    default: return RunMode::Plain;
    }
}

} // namespace clscope::ui
