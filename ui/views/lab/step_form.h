#pragma once

#include "core/lab/experiment/expression.h"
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

    const lab::Step& step() const { return experiment().steps[m_index]; }
    lab::Scope scope() const;
    void addLaunch();
    void addSizes();
    void checkArgument(const lab::Parameter& parameter, const std::string& text) const;
    void addArgument(const std::string& name, const lab::Parameter* parameter);
    void addStructArgument(const lab::Parameter& parameter, const Member<std::string>& value);
    void addBufferAction();
    QStringList bufferNames() const;

    int m_index = -1;
};

} // namespace clscope::ui
