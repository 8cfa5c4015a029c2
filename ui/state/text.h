#pragma once

#include <QString>

#include <string_view>

namespace clscope::ui {

inline QString qt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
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
