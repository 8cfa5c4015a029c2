#pragma once

#include "core/model/ids.h"

#include <QWidget>

#include <memory>

namespace clscope::lab {
enum class Language : std::uint8_t;
struct RunResult;
} // namespace clscope::lab

namespace clscope::ui {

class Workspace;

/// The kernel lab. Its worker's session shows in the workspace's other views.
class LabView : public QWidget {
public:
    explicit LabView(Workspace& workspace, QWidget* parent = nullptr);
    ~LabView() override;

    /// An experiment, which is only read, or a source, which is also compiled for its parameters.
    void openExperiment(const QString& path);
    /// Runs it too, unless it is a lesson, which the user steps through.
    void openExample(const QString& path);
    /// The launch that the workspace's session captured. Given devices, it is run on each. It expects its own
    /// output, or that of Workspace::otherRun.
    void openCapturedLaunch(model::CommandId launch, const QStringList& devices,
                            bool expectsOtherRun = false);
    void runAll();
    /// Asks about unsaved work; false if the user wants to stay.
    bool confirmClose();
    void cancelClose(); ///< The window stays open, although confirmClose() agreed.
    /// Whether nothing is building or running, or due to.
    bool isIdle() const;

private:
    struct Parts;

    void layOut();
    QWidget* makeToolBar();
    void connectRuns();
    void connectBuffers();
    void offerDraft();
    void showTitle();
    void showRun(const lab::RunResult& result);
    void fitEditorToCode();
    /// False if a field is refused, which is then shown.
    bool fieldsAreValid(bool forTuning);
    void tune();
    void pinLastRun();
    void saveBuffer();
    void exportProgram(lab::Language language);

    std::unique_ptr<Parts> m_parts;
};

} // namespace clscope::ui
