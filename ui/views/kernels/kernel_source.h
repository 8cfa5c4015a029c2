#pragma once

#include "core/api/build_log.h"
#include "ui/state/workspace.h"
#include "ui/views/kernels/profiles.h"

#include <QWidget>

class QCheckBox;
class QComboBox;

namespace clscope::ui {

class Caption;
class CodeEditor;
class GeneratedCodeView;
class HeatMargin;

/// One kernel's source, with its findings under the lines and, if it was profiled, its heat beside them.
class KernelSource : public QWidget {
public:
    explicit KernelSource(Workspace& workspace);

    /// `launch` is of the run that is shown. The profiles and the findings may be of others.
    void showKernel(model::CommandId launch, const Profiles& profiles,
                    const std::vector<findings::Finding>& found);
    void clear();

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct KernelInRun {
        OpenSession* run;
        model::ObjectId kernel;
    };

    void layOut();
    const query::KernelProfile* profile() const;
    KernelInRun kernelWithSource() const;
    void showVerdict();
    void listFiles();
    int placeOf(const twin::Line& line) const;
    void showSource();
    void showGenerated();

    Workspace& m_workspace;
    model::CommandId m_launch;
    model::ObjectId m_kernel;
    Profiles m_profiles; ///< Of this kernel, by size.
    std::vector<api::Diagnostic> m_notes;
    bool m_isStale = false; ///< The editor is filled only once it is in sight, and has its size.
    Caption* m_verdict;
    Caption* m_details;
    QComboBox* m_sizes;
    QComboBox* m_files;
    CodeEditor* m_code;
    HeatMargin* m_heat;
    QCheckBox* m_showsGenerated;
    GeneratedCodeView* m_generated;
};

} // namespace clscope::ui
