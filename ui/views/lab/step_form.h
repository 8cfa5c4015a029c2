#pragma once

#include "ui/views/lab/form.h"

namespace clscope::ui {

/// One step's fields. A launch's arguments come from the kernel's real parameters once it has been built.
class StepForm : public LabForm {
    Q_OBJECT
public:
    using LabForm::LabForm;

    void showStep(int index);

signals:
    void fileChosen(const std::string& buffer, const std::string& fill);

private:
    template <typename Value>
    Member<Value> field(Value lab::Step::* member) const {
        return [member, index = m_index](lab::Experiment& experiment) -> Value& {
            return experiment.steps[index].*member;
        };
    }

    void addLaunch(const lab::Step& step);
    void addArgument(const std::string& name, const lab::Parameter* parameter);
    void addBufferAction(const lab::Step& step);
    QStringList bufferNames() const;

    int m_index = -1;
};

} // namespace clscope::ui
