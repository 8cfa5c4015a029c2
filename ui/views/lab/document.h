#pragma once

#include "core/lab/defaults.h"
#include "core/lab/tuning/sweep_result.h"

#include <QObject>

namespace clscope::ui {

/// The experiment being worked on, what its last good build revealed, and the results of its last sweep. The
/// lab's panels all edit this.
class LabDocument : public QObject {
    Q_OBJECT
public:
    using Edit = std::function<void(lab::Experiment&)>;

    const lab::Experiment& experiment() const { return m_experiment; }
    const lab::Program& program() const { return m_program; }
    const lab::SweepResult& results() const { return m_results; }
    bool isModified() const { return m_modified; }

    void open(lab::Experiment experiment, bool modified, lab::SweepResult results = {});
    void markSaved(lab::Experiment experiment);
    /// Takes the code that another program has written to the source file.
    void reloadCode(std::string code);
    /// For a change that the panel that makes it already shows.
    void edit(const Edit& change);
    /// For one that the forms must be made anew for.
    void restructure(const Edit& change);
    /// Also fits the steps to the kernels, unless the experiment is still just as its file says.
    void setProgram(lab::Program program);
    void setResults(lab::SweepResult results);

    /// A path as the experiment writes it.
    std::string relativePath(const QString& path) const;

signals:
    void opened();
    void codeReloaded();
    void edited();
    void restructured();
    void resultsChanged();

private:
    void fit();

    lab::Experiment m_experiment;
    lab::Program m_program;
    lab::SweepResult m_results;
    lab::FitMemory m_fitMemory;
    bool m_modified = false;
};

} // namespace clscope::ui
