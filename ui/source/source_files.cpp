#include "ui/source/source_files.h"

#include "core/base/files.h"
#include "core/session/text_hash.h"
#include "ui/state/text.h"

#include <QDateTime>
#include <QDir>
#include <QSettings>

namespace clscope::ui {
namespace {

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

/// The file's hash holds for a copy or a checkout too. Its time is the evidence only where there is no hash.
QString warningAbout(const model::Model& model, const model::Frame& frame, const QFileInfo& file,
                     std::string_view text) {
    const char* doubt = nullptr;
    if (frame.fileHash != 0 && frame.fileHash != session::hashOfText(text))
        doubt = " has changed since this run";
    else if (frame.fileWasNewer)
        doubt = frame.language == session::Language::Native ? " was saved after the program was built"
                                                            : " was saved while the program ran";
    else if (frame.fileHash == 0 && file.lastModified().toSecsSinceEpoch() > model.recording.startedAt)
        doubt = " is newer than this run";
    return doubt ? file.fileName() + doubt + ", so the marked line may be the wrong one." : QString();
}

} // namespace

QStringList sourceFolders() {
    return QSettings().value("sourceFolders").toStringList();
}

void addSourceFolder(const QString& folder) {
    constexpr int remembered = 20;
    QStringList folders = QStringList(folder) + sourceFolders();
    folders.removeDuplicates();
    QSettings().setValue("sourceFolders", folders.mid(0, remembered));
}

FrameSource sourceOf(const model::Model& model, const model::Frame& frame, const QStringList& folders) {
    constexpr std::uint64_t limit = 16 << 20;
    FrameSource source{findSource(model, frame, folders)};
    if (source.path.isEmpty())
        return source;
    try {
        const std::string text = readFile(source.path.toStdString(), limit);
        source.text = qt(text);
        source.warning = warningAbout(model, frame, QFileInfo(source.path), text);
    } catch (const std::exception& error) {
        source.problem = QString::fromUtf8(error.what());
    }
    return source;
}

} // namespace clscope::ui
