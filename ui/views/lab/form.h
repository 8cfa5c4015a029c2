#pragma once

#include "ui/views/lab/document.h"

#include <QScrollArea>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace clscope::ui {

class Caption;

/// A scrolling form whose fields edit the document. Each field is given as the way to its member, since the
/// experiment's lists move as they grow. A field's label is also its object name.
class LabForm : public QScrollArea {
public:
    template <typename Value>
    using Member = std::function<Value&(lab::Experiment&)>;
    /// Gives a remark to show beside a field, such as what it comes to, or throws Error for the text in it.
    using Check = std::function<std::string()>;

    explicit LabForm(LabDocument& document);

    /// The first field that is refused, with the reason; empty if there is none.
    QString problem();
    void focusProblem();

protected:
    LabDocument& document() const { return m_document; }
    const lab::Experiment& experiment() const { return m_document.experiment(); }
    void changeEvent(QEvent* event) override;

    /// Removes all rows.
    void restart();
    void addRow(const QString& label, QWidget* field, const Check& check = {}, QWidget* beside = nullptr);
    void addHeading(const QString& text);
    void addHint(const QString& text);
    /// A number that reaches the experiment only once it is one. Blank is zero.
    void addCount(const QString& label, const QString& zeroText, const Member<std::uint64_t>& member);
    void addAmount(const QString& label, const QString& zeroText, const Member<double>& member);
    /// Text that `apply` takes apart into the experiment, or refuses by throwing Error.
    void addParsed(const QString& label, const QString& text, const QString& placeholder,
                   const std::function<void(lab::Experiment&, const std::string&)>& apply,
                   const Check& check = {});
    /// A row for each field of a struct. The member holds "{count = 3, scale = 1.5}", or will once a field is
    /// edited; until then `bytes` may be what it stands for.
    void addStructFields(const QString& prefix, const data::StructType& type,
                         const Member<std::string>& member, const std::string& bytes = {});

    QLineEdit* textField(const QString& placeholder, const Member<std::string>& member);
    /// Offers `choices`, and takes any other text too.
    QComboBox* choiceField(const QStringList& choices, const QString& placeholder,
                           const Member<std::string>& member);
    QCheckBox* checkField(const QString& text, const Member<bool>& member);
    static QWidget* fileButton(const QString& tooltip, const std::function<void()>& action);
    /// "@PATH", or nothing when the user cancels.
    std::optional<std::string> askForDataFile();
    /// Throws Error for text that is neither a generator nor "@" and a file that exists.
    void checkContents(const std::string& text, std::optional<data::ElementType> type) const;

    template <typename Value>
    Value valueOf(const Member<Value>& member) const {
        return member(const_cast<lab::Experiment&>(experiment()));
    }

private:
    struct CheckedField {
        QWidget* field;
        Check check;
        Caption* remark;
        QLabel* problem;
    };

    const CheckedField* firstRefused() const;
    void runCheck(const CheckedField& checked);
    void runChecks();

    LabDocument& m_document;
    QFormLayout* m_rows = nullptr;
    std::vector<CheckedField> m_checked;
};

} // namespace clscope::ui
