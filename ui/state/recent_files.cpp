#include "ui/state/recent_files.h"

#include <QFileInfo>
#include <QSettings>

namespace clscope::ui {

QStringList recentFiles() {
    QStringList files = QSettings().value("recentFiles").toStringList();
    files.removeIf([](const QString& file) { return !QFileInfo::exists(file); });
    return files;
}

void rememberFile(const QString& file) {
    constexpr int remembered = 10;
    QStringList files = QStringList(QFileInfo(file).absoluteFilePath()) + recentFiles();
    files.removeDuplicates();
    QSettings().setValue("recentFiles", files.mid(0, remembered));
}

} // namespace clscope::ui
