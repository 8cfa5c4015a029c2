#pragma once

#include <QString>

#include <cmath>
#include <string_view>

namespace clscope::ui {

inline QString qt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// With a capital letter.
inline QString asSentence(std::string_view text) {
    const QString words = qt(text);
    return words.left(1).toUpper() + words.mid(1);
}

/// The clause of an Error, with a full stop too.
inline QString sentence(std::string_view clause) {
    return asSentence(clause) + (clause.ends_with('.') ? "" : ".");
}

/// A whole number with all its digits, and any other with so many.
inline QString numberText(double number, int digits) {
    return number == std::trunc(number) && std::abs(number) < 0x1p53 ? QString::number(number, 'f', 0)
                                                                     : QString::number(number, 'g', digits);
}

/// Users' text, safe inside rich text.
inline QString escaped(std::string_view text) {
    return qt(text).toHtmlEscaped();
}

/// Qt guesses whether a tooltip is rich text. This one shows `text` as it is, and wraps.
inline QString plainTooltip(const QString& text) {
    return text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

} // namespace clscope::ui
