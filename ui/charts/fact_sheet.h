#pragma once

#include <QString>

#include <string_view>

namespace clscope::ui {

/// A tooltip with a title and named values. It takes plain text, and escapes all of it.
class FactSheet {
public:
    explicit FactSheet(std::string_view title);

    /// Leaves out an empty value, and cuts a very long one short.
    void add(std::string_view name, std::string_view value);
    void addWarning(std::string_view text);
    void addFootnote(std::string_view text);

    QString html() const { return m_html + "</table>"; }

private:
    void addLine(const QString& style, std::string_view text);

    QString m_html = "<table cellspacing='0' cellpadding='1'>";
};

} // namespace clscope::ui
