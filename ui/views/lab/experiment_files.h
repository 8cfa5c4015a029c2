#pragma once

#include "core/model/ids.h"
#include "ui/views/lab/document.h"

#include <QFileSystemWatcher>
#include <QLockFile>
#include <QTemporaryDir>
#include <QTimer>

namespace clscope::model {
struct Model;
}

namespace clscope::ui {

/// Opens and saves the lab's document, and keeps a draft of unsaved work for after a crash.
class ExperimentFiles : public QObject {
    Q_OBJECT
public:
    ExperimentFiles(LabDocument& document, QWidget& dialogParent);
    ~ExperimentFiles() override;

    /// Each asks about unsaved work first, and is false if nothing was opened.
    bool openNew();
    bool open(const QString& path);
    bool openCapturedLaunch(const model::Model& model, model::CommandId launch,
                            const std::vector<std::string>& devices);
    bool recoverDraft();

    bool save();
    bool saveAs();
    bool confirmClose();
    /// Writes the contents to a file of the experiment's, and has the buffer expect them.
    bool keepAsExpected(const std::string& buffer, const data::Array& contents);

    /// Whether a window that ended without closing left unsaved work.
    bool hasOrphanedDraft() const { return m_orphanLock != nullptr; }
    void discardOrphanedDraft();

signals:
    void failed(const QString& reason);

private:
    bool attempt(const std::function<void()>& work);
    bool isBorrowed() const;
    void openFile(const std::filesystem::path& file);
    void finishSaving(lab::Experiment experiment);
    void keepResults();
    void watchSource();
    void reloadSource();
    void findOrphanedDraft();
    void writeDraft();

    LabDocument& m_document;
    QWidget& m_dialogParent;
    QFileSystemWatcher m_watcher;
    std::string m_codeOnDisk;
    QString m_draft;
    QLockFile m_draftLock;
    QTimer m_draftDue;
    QString m_orphan;
    std::unique_ptr<QLockFile> m_orphanLock;
    std::unique_ptr<QTemporaryDir> m_extracted;
    QTemporaryDir m_expectations; ///< What keepAsExpected() wrote waits here until the experiment is saved.
};

} // namespace clscope::ui
