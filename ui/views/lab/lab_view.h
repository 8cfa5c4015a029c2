#pragma once

#include <QWidget>

#include <memory>

namespace clscope::ui {

class Workspace;

/// The kernel lab. Its worker's session shows in the workspace's other views.
class LabView : public QWidget {
public:
    explicit LabView(Workspace& workspace, QWidget* parent = nullptr);
    ~LabView() override;

    /// An experiment, which is only read, or a source, which is also compiled for its parameters.
    void openExperiment(const QString& path);
    /// The launch that the workspace's session captured.
    void openCapturedLaunch();
    void runAll();
    /// Asks about unsaved work; false if the user wants to stay.
    bool confirmClose();
    /// Whether nothing is building or running, or due to.
    bool isIdle() const;

private:
    struct Parts;

    QWidget* makeToolBar();
    QWidget* makeDeviceChoice();
    void connectPanels();
    void offerDraft();
    void showTitle();
    void showBuffer();
    void saveBuffer();
    void noteOpened(bool opened);

    std::unique_ptr<Parts> m_parts;
};

} // namespace clscope::ui
