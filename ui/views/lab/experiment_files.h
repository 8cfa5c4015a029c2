#pragma once

#include "core/model/ids.h"
#include "ui/state/work_folder.h"
#include "ui/views/lab/document.h"

#include <QFileSystemWatcher>
#include <QTimer>
#include <map>

namespace clscope::model {
struct Model;
}

namespace clscope::ui {

/// Opens and saves the lab's document, and keeps a draft of unsaved work for after a crash or a signal.
class ExperimentFiles : public QObject {
    Q_OBJECT
public:
    ExperimentFiles(LabDocument& document, QWidget& dialogParent);
    ~ExperimentFiles() override;

    /// Each asks about unsaved work first, and is false if nothing was opened.
    bool openNew();
    bool open(const QString& path);
    bool openCapturedLaunch(const model::Model& model, model::CommandId launch,
                            const std::vector<std::string>& devices,
                            const std::map<std::string, std::string>& expected);
    bool recoverDraft();

    bool save();
    bool saveAs();
    /// Once it has agreed, no draft is kept of the experiment as it is now.
    bool confirmClose();
    /// Takes that back, when the window stays open after all.
    void keepDraft() { writeDraft(); }
    /// Writes the contents to a file of the experiment's, and has the buffer expect them.
    bool keepAsExpected(const std::string& buffer, const data::Array& contents);

    /// Whether a window that ended without closing left unsaved work.
    bool hasOrphanedDraft() const { return m_orphan != nullptr; }
    void discardOrphanedDraft();

signals:
    void failed(const QString& reason);

private:
    bool attempt(const std::function<void()>& work);
    bool isBorrowed() const;
    bool isInDraft(const std::filesystem::path& path) const;
    void openFile(const std::filesystem::path& file);
    void finishSaving(lab::Experiment experiment);
    void keepResults();
    void watchSource();
    void reloadSource();
    void removeDraft();
    void writeDraft();

    LabDocument& m_document;
    QWidget& m_dialogParent;
    QFileSystemWatcher m_watcher;
    std::string m_codeOnDisk;
    /// Holds the draft, captured launches, and what keepAsExpected() wrote, until the experiment is saved.
    std::unique_ptr<WorkFolder> m_work;
    std::unique_ptr<WorkFolder> m_orphan;
    QTimer m_draftDue;
};

} // namespace clscope::ui
