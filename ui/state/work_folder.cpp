#include "ui/state/work_folder.h"

#include <QStandardPaths>
#include <QUuid>

namespace clscope::ui {
namespace {

constexpr auto ownerOnly = QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner;

/// Where the user's data cannot be written, work goes on in the temporary folder, without recovery.
QDir unusedFolderFor(const QString& kind) {
    const QString name = QUuid::createUuid().toString(QUuid::Id128);
    const QDir home = WorkFolder::homeOf(kind);
    return home.mkpath(".") && QFileInfo(home.path()).isWritable() ? home.filePath(name)
                                                                   : QDir::temp().filePath("clscope-" + name);
}

} // namespace

QDir WorkFolder::homeOf(const QString& kind) {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/clscope/" + kind;
}

WorkFolder::WorkFolder(const QDir& directory) : m_directory(directory), m_lock(directory.path() + ".lock") {
    m_lock.setStaleLockTime(0); // Only the end of its process frees a lock.
    m_kept = !m_lock.tryLock(0);
}

/// The lock comes first, so that no other window takes the new folder for an orphan.
WorkFolder::WorkFolder(const QString& kind) : WorkFolder(unusedFolderFor(kind)) {
    m_kept = false;
    QDir().mkdir(m_directory.path(), ownerOnly);
}

WorkFolder::~WorkFolder() {
    if (!m_kept)
        m_directory.removeRecursively();
}

std::vector<std::unique_ptr<WorkFolder>> WorkFolder::orphans(const QString& kind, const QString& pattern) {
    std::vector<std::unique_ptr<WorkFolder>> found;
    for (const QFileInfo& entry :
         homeOf(kind).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot | QDir::NoSymLinks, QDir::Time)) {
        std::unique_ptr<WorkFolder> folder(new WorkFolder(QDir(entry.filePath())));
        if (!folder->m_lock.isLocked() || folder->m_directory.entryList({pattern}, QDir::Files).isEmpty())
            continue;
        folder->setKept(true);
        found.push_back(std::move(folder));
    }
    return found;
}

} // namespace clscope::ui
