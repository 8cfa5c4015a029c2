#pragma once

#include <QDir>
#include <QLockFile>

#include <memory>
#include <vector>

namespace clscope::ui {

/// A private folder for work that the user has not saved. It is removed with this object, unless it is kept.
/// One that was kept, or that a crash left behind, is an orphan, which a later window offers to recover.
///
/// It lies among the user's data and not in /tmp, since a signal often means that the machine is restarting.
class WorkFolder {
public:
    /// Makes a new one among those of its kind: "traces" or "drafts".
    explicit WorkFolder(const QString& kind);
    WorkFolder(const WorkFolder&) = delete;
    WorkFolder& operator=(const WorkFolder&) = delete;
    ~WorkFolder();

    static QDir homeOf(const QString& kind); ///< Where the folders of that kind are.
    /// The orphans with a file that matches `pattern`, the latest first. They are kept, and no other window
    /// gets them while these objects last. Orphans without such a file are removed.
    static std::vector<std::unique_ptr<WorkFolder>> orphans(const QString& kind, const QString& pattern);

    const QDir& directory() const { return m_directory; }
    QString filePath(const QString& name) const { return m_directory.filePath(name); }
    void setKept(bool kept) { m_kept = kept; }

private:
    explicit WorkFolder(const QDir& directory);

    QDir m_directory;
    QLockFile m_lock;
    bool m_kept = false;
};

} // namespace clscope::ui
