#include "ui/arrays/colour_range.h"

#include "ui/widgets/fields.h"

#include <QCheckBox>
#include <QDoubleValidator>
#include <QHBoxLayout>
#include <QLabel>

namespace clscope::ui {

ColourRange::ColourRange(QWidget* parent)
    : QWidget(parent), m_low(textField("Lowest colour", {})), m_high(textField("Highest colour", {})),
      m_logarithmic(new QCheckBox("Logarithmic")) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 0, 6, 5);
    for (QLineEdit* field : {m_low, m_high}) {
        auto* numbers = new QDoubleValidator(field);
        numbers->setLocale(QLocale::c());
        field->setValidator(numbers);
        field->setMaximumWidth(110);
        row->addWidget(new QLabel(field == m_low ? "Colours from" : "to"));
        row->addWidget(field);
        connect(field, &QLineEdit::textChanged, this, &ColourRange::changed);
    }
    m_logarithmic->setAccessibleName("Logarithmic");
    connect(m_logarithmic, &QCheckBox::toggled, this, [this] {
        m_userChose = true;
        emit changed();
    });
    row->addWidget(m_logarithmic);
    row->addStretch();
}

ColourScale ColourRange::scale() const {
    const auto numberIn = [](const QLineEdit* field) {
        return field->hasAcceptableInput() ? std::optional(field->text().toDouble()) : std::nullopt;
    };
    return {numberIn(m_low), numberIn(m_high), m_logarithmic->isChecked()};
}

void ColourRange::showRangeInUse(data::Extremes range) {
    m_low->setPlaceholderText(range.empty() ? QString() : QString::number(range.low, 'g', 4));
    m_high->setPlaceholderText(range.empty() ? QString() : QString::number(range.high, 'g', 4));
}

void ColourRange::clear() {
    const QSignalBlocker shownLater(this);
    m_low->clear();
    m_high->clear();
    m_userChose = false;
}

void ColourRange::suggestLogarithmic(bool logarithmic) {
    const QSignalBlocker notTheUser(m_logarithmic);
    if (!m_userChose)
        m_logarithmic->setChecked(logarithmic);
}

} // namespace clscope::ui
