#include "ui/widgets/wording.h"

#include "core/base/words.h"
#include "ui/state/text.h"

#include <QFileInfo>

namespace clscope::ui {

QString formatMoment(Nanoseconds time) {
    return QString::number(static_cast<double>(time) / 1e9, 'f', 6) + " s";
}

QString whyUntimed(const model::Command& command) {
    return !command.accepted                               ? "did not run"
           : command.timing == model::Timing::Pending      ? "pending"
           : command.timing == model::Timing::NotAvailable ? "not available"
                                                           : "not timed";
}

QString emptyTextFor(const Workspace& workspace, const QString& whenNone) {
    const bool narrowed =
        !workspace.navigation().filter().empty() || workspace.navigation().range() != model::TimeRange();
    return narrowed ? "Nothing here passes the filter and the time range.\nCtrl+Shift+F clears both."
                    : whenNone;
}

QString shellWords(const QStringList& words) {
    std::vector<std::string> plain;
    for (const QString& word : words)
        plain.push_back(word.toStdString());
    return qt(shellLine(plain));
}

QStringList commandLineOf(const session::Recording& recording) {
    QStringList words;
    for (const std::string& word : recording.command)
        words << qt(word);
    return words;
}

QString shortCommandOf(const session::Recording& recording) {
    QStringList words = commandLineOf(recording);
    if (!words.isEmpty())
        words.front() = QFileInfo(words.front()).fileName();
    return shellWords(words).simplified();
}

} // namespace clscope::ui
