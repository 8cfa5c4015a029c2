#pragma once

#include "core/api/build_log.h"
#include "core/twin/profile.h"

#include <QWidget>

#include <functional>

namespace clscope::ui {

class CodeEditor;

/// Shows a profile as columns of heat beside an editor's code, and its remarks under the lines. The widget
/// itself is the row of the columns' titles, which belongs right above the editor.
class HeatMargin : public QWidget {
public:
    /// Where a line is in the editor, from 1. Zero leaves it out.
    using LineFinder = std::function<int(const twin::Line&)>;

    explicit HeatMargin(CodeEditor& editor);

    /// The last columns are left out if they would take more than `mostWidth` pixels. The remarks are added
    /// to `notes`.
    void showProfile(const twin::Profile& profile, const LineFinder& find, int mostWidth = QWIDGETSIZE_MAX,
                     std::vector<api::Diagnostic> notes = {});
    void clear();

protected:
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void restyle();

    CodeEditor& m_editor;
    QStringList m_titles;
    bool m_wrapped = false; ///< The editor, before it had the columns.
};

} // namespace clscope::ui
