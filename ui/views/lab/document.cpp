#include "ui/views/lab/document.h"

namespace clscope::ui {

void LabDocument::open(lab::Experiment experiment, bool modified, lab::SweepResult results) {
    m_experiment = std::move(experiment);
    m_program = {};
    m_results = std::move(results);
    m_fitMemory = {.hasOwnSizes = !m_experiment.steps.empty()};
    m_modified = modified;
    emit opened();
    emit restructured();
    emit edited();
}

void LabDocument::markSaved(lab::Experiment experiment) {
    m_experiment = std::move(experiment);
    m_modified = false;
    emit restructured();
    emit edited();
}

void LabDocument::reloadCode(std::string code) {
    m_experiment.code = std::move(code);
    emit codeReloaded();
    emit edited();
}

void LabDocument::edit(const Edit& change) {
    change(m_experiment);
    m_modified = true;
    emit edited();
}

void LabDocument::restructure(const Edit& change) {
    change(m_experiment);
    m_modified = true;
    fit();
    emit restructured();
    emit edited();
}

void LabDocument::setProgram(lab::Program program) {
    const bool sameKernels = m_program.kernels == program.kernels;
    m_program = std::move(program);
    const std::vector<lab::Step> before = m_experiment.steps;
    fit();
    if (sameKernels && before == m_experiment.steps)
        return;
    emit restructured();
    emit edited();
}

void LabDocument::setResults(lab::SweepResult results) {
    m_results = std::move(results);
    emit resultsChanged();
}

void LabDocument::fit() {
    if (m_modified || m_experiment.file.empty() || m_experiment.steps.empty())
        lab::fitToProgram(m_experiment, m_program, m_fitMemory);
}

std::string LabDocument::relativePath(const QString& path) const {
    return std::filesystem::path(path.toStdString()).lexically_proximate(m_experiment.folder);
}

} // namespace clscope::ui
