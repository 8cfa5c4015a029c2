#pragma once

#include "core/session/attachments.h"
#include "core/share/save.h"
#include "ui/state/background_task.h"

#include <QDialog>

class QCheckBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QPlainTextEdit;
class QRadioButton;

namespace clscope::ui {

/// One file to write.
struct SaveJob {
    QPointer<OpenSession> run;
    share::Request request;
};

/// Asks where to save the session that is shown, how much of it, and what it is to carry. It shows each part.
class SaveDialog : public QDialog {
public:
    enum class Trimming : std::uint8_t { Offered, No };

    SaveDialog(Workspace& workspace, const QString& suggestion, Trimming trimming, QWidget* parent);

    std::vector<SaveJob> jobs() const;

private:
    QWidget* makeExtents(Trimming trimming);
    QLayout* makeParts();
    void gatherSource();
    void showParts();
    void showListing();
    void showTargets();
    void browse();
    share::Extent extent() const;
    std::vector<std::pair<OpenSession*, QString>> targets() const;
    bool isChosen(session::Part part) const;

    Workspace& m_workspace;
    std::vector<OpenSession*> m_runs; ///< The shown one first.
    /// What each run could carry, once the host's source has been read.
    std::map<const OpenSession*, model::Attachments> m_offered;
    std::vector<std::string> m_omissions;
    std::vector<std::unique_ptr<BackgroundTask>> m_gathering;
    std::optional<findings::Finding> m_finding;
    QLineEdit* m_path;
    QRadioButton* m_range;
    QRadioButton* m_oneFinding;
    QCheckBox* m_otherRuns;
    QListWidget* m_parts;
    QPlainTextEdit* m_listing;
    QLabel* m_always;
    QLabel* m_outcome;
    QPushButton* m_save = nullptr;
};

} // namespace clscope::ui
