#pragma once

#include "ui/views/lab/document.h"

#include <QScrollArea>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;

namespace clscope::ui {

/// A scrolling form whose fields edit the document. Each field is given as the way to its member, since the
/// experiment's lists move as they grow. A field's label is also its object name.
class LabForm : public QScrollArea {
public:
    template <typename Value>
    using Member = std::function<Value&(lab::Experiment&)>;

    explicit LabForm(LabDocument& document);

protected:
    LabDocument& document() const { return m_document; }
    const lab::Experiment& experiment() const { return m_document.experiment(); }

    /// Removes all rows.
    void restart();
    void addRow(const QString& label, QWidget* field, QWidget* button = nullptr);
    /// Small print under the last field.
    void addDetail(const QString& text);
    void addHeading(const QString& text);
    void addHint(const QString& text);

    QLineEdit* textField(const QString& placeholder, const Member<std::string>& member);
    /// Offers `choices`, and takes any other text too.
    QComboBox* choiceField(const QStringList& choices, const QString& placeholder,
                           const Member<std::string>& member);
    QLineEdit* countField(const Member<std::uint64_t>& member);
    QLineEdit* amountField(const Member<double>& member, const QString& zeroText = "0");
    QCheckBox* checkField(const QString& text, const Member<bool>& member);
    static QWidget* button(const QString& tooltip, const std::function<void()>& action);
    /// "@PATH", or nothing when the user cancels.
    std::optional<std::string> askForDataFile();

private:
    template <typename Value>
    Value valueOf(const Member<Value>& member) const {
        return member(const_cast<lab::Experiment&>(experiment()));
    }

    LabDocument& m_document;
    QFormLayout* m_rows = nullptr;
};

/// For a file dialog.
inline constexpr const char* dataFileFilter =
    "NumPy, CSV and PNG files (*.npy *.csv *.tsv *.png);;Raw bytes (*)";

} // namespace clscope::ui
