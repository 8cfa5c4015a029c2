#include "ui/charts/fact_sheet.h"

#include "ui/state/text.h"
#include "ui/state/theme.h"

namespace clscope::ui {
namespace {

/// Qt wraps a tooltip's table as narrowly as it can, so the lines are broken here instead.
QString wrapped(std::string_view text) {
    constexpr qsizetype longest = 400;
    constexpr qsizetype lineLength = 64;
    const QString whole = qt(text);
    QString html;
    qsizetype column = 0;
    for (const QString& word : whole.left(longest).simplified().split(' ')) {
        const bool breaks = column > 0 && column + word.size() > lineLength;
        html += (breaks ? "<br>" : column > 0 ? " " : "") + word.toHtmlEscaped();
        column = (breaks ? 0 : column) + word.size() + 1;
    }
    return whole.size() > longest ? html + "…" : html;
}

} // namespace

FactSheet::FactSheet(std::string_view title) {
    addLine("font-weight:600", title);
}

void FactSheet::add(std::string_view name, std::string_view value) {
    if (!value.empty())
        m_html +=
            QString(
                "<tr><td style='white-space:pre;color:%1'>%2  </td><td style='white-space:pre'>%3</td></tr>")
                .arg(theme::muted().name(), escaped(name), wrapped(value));
}

void FactSheet::addWarning(std::string_view text) {
    addLine("color:" + theme::colorOf(findings::Severity::Error).name(), text);
}

void FactSheet::addFootnote(std::string_view text) {
    addLine("font-style:italic;color:" + theme::muted().name(), text);
}

void FactSheet::addLine(const QString& style, std::string_view text) {
    m_html +=
        QString("<tr><td colspan='2' style='white-space:pre;%1'>%2</td></tr>").arg(style, wrapped(text));
}

} // namespace clscope::ui
