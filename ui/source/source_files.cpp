#include "ui/source/source_files.h"

#include "core/base/files.h"
#include "ui/state/text.h"

#include <QDir>
#include <QSettings>

namespace clscope::ui {

QStringList sourceFolders() {
    return QSettings().value("sourceFolders").toStringList();
}

void addSourceFolder(const QString& folder) {
    constexpr int remembered = 20;
    QStringList folders = QStringList(folder) + sourceFolders();
    folders.removeDuplicates();
    QSettings().setValue("sourceFolders", folders.mid(0, remembered));
}

QString findSource(const model::Model& model, const model::Frame& frame, const QStringList& folders) {
    const QDir ranIn(qt(model.recording.folder));
    QString recorded = ranIn.filePath(qt(frame.file));
    if (QFileInfo(recorded).isFile())
        return recorded;

    QStringList roots = folders + QStringList(ranIn.path());
    if (frame.language == session::Language::Java)
        roots << ranIn.filePath("src") << ranIn.filePath("src/main/java");
    for (QStringList parts = qt(frame.file).split('/', Qt::SkipEmptyParts); !parts.isEmpty();
         parts.removeFirst())
        for (const QString& root : roots)
            if (const QString path = QDir(root).filePath(parts.join('/')); QFileInfo(path).isFile())
                return path;
    return {};
}

QString readSource(const QString& path) {
    constexpr std::uint64_t limit = 16 << 20;
    return qt(readFile(path.toStdString(), limit));
}

} // namespace clscope::ui
