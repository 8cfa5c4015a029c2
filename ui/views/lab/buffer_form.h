#pragma once

#include "ui/views/lab/form.h"

namespace clscope::ui {

/// How one buffer is declared: its type, contents, flags and expected result.
class BufferForm : public LabForm {
    Q_OBJECT
public:
    explicit BufferForm(LabDocument& document);

    void showBuffer(const std::string& name);

signals:
    void fileChosen(const std::string& buffer, const std::string& fill);
    void expectationChosen();
    void renamed(const std::string& name);

private:
    template <typename Value>
    Member<Value> field(Value lab::BufferSpec::* member) const {
        return [this, member](lab::Experiment& experiment) -> Value& {
            return experiment.buffer(m_name)->*member;
        };
    }

    const lab::BufferSpec& spec() const { return *experiment().buffer(m_name); }
    std::optional<data::ElementType> elementType() const;
    void addName();
    void addTypeAndShape();
    void addContents();
    void addFlag(const QString& label, const QStringList& flags);
    void addResult();

    std::string m_name;
    std::optional<lab::Parameter> m_parameter; ///< The first that takes it.
};

} // namespace clscope::ui
