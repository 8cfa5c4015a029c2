#include "ui/source/source_files.h"

#include "core/base/files.h"
#include "core/model/source_changes.h"
#include "ui/state/text.h"

#include <QDir>
#include <QSettings>

namespace clscope::ui {
namespace {

/// Empty unless they have the frame's own line.
QString carriedText(const model::Model& model, const model::Frame& frame) {
    const auto file = model.attachments.source.find(frame.file);
    if (file == model.attachments.source.end() || !file->second.contains(frame.line))
        return {};
    QStringList lines(file->second.rbegin()->first);
    for (const auto& [number, text] : file->second)
        lines[number - 1] = qt(text);
    return lines.join('\n');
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

FrameSource sourceOf(const model::Model& model, const model::Frame& frame, const QStringList& folders) {
    constexpr std::uint64_t limit = 16 << 20;
    FrameSource source{findSource(model, frame, folders)};
    bool hasChanged = false;
    try {
        if (!source.path.isEmpty()) {
            const std::string text = readFile(source.path.toStdString(), limit);
            source.text = qt(text);
            hasChanged = hasChangedSinceRun(model, frame, source.path.toStdString(), text);
        }
    } catch (const std::exception& error) {
        source.problem = QString::fromUtf8(error.what());
    }
    if (source.text.isEmpty() || hasChanged) {
        if (QString carried = carriedText(model, frame); !carried.isEmpty()) {
            source = {.path = source.path, .text = std::move(carried), .isCarried = true};
            hasChanged = false;
        }
    }
    const char* doubt = hasChanged && frame.fileHash != 0 ? " has changed since this run"
                        : !frame.fileWasNewer             ? (hasChanged ? " is newer than this run" : nullptr)
                        : frame.language == session::Language::Native
                            ? " was saved after the program was built"
                            : " was saved while the program ran";
    if (doubt && !source.text.isEmpty())
        source.warning =
            QFileInfo(qt(frame.file)).fileName() + doubt + ", so the marked line may be the wrong one.";
    return source;
}

} // namespace clscope::ui
