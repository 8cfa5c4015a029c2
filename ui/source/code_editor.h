#pragma once

#include "core/api/build_log.h"
#include "core/findings/rules.h"
#include "core/model/ids.h"

#include <Qsci/qsciscintilla.h>

#include <span>

namespace clscope::ui {

class BackgroundTask;
class OpenSession;

/// Source text with line numbers and highlighting, in the theme's colours.
class CodeEditor : public QsciScintilla {
public:
    enum class Language : std::uint8_t { OpenCl, Cpp, Python, Java };

    explicit CodeEditor(QWidget* parent = nullptr);

    void setLanguage(Language language);
    /// Shows the part of a program's source that came from that file, or all of it for an empty name. The
    /// branches that its builds skipped are dimmed as soon as the compiler has said which those are.
    void showKernelSource(OpenSession& session, model::ObjectId program, const std::string& file = {});
    /// Dims these lines, counted from 1, and no others.
    void dimLines(std::span<const std::uint32_t> lines);
    bool isDimmed(int line) const;
    /// Writes each message under its line, in place of the earlier ones. Those of other files are left out.
    void setDiagnostics(std::span<const api::Diagnostic> diagnostics);
    /// Fits those messages to the width again, after the margins have changed.
    void foldNotes();
    /// Highlights a line, counted from 1, and scrolls so that this share of the view lies above it.
    void showLine(int line, double shareAbove = 0.5);
    /// Only highlights it. Zero is none.
    void markLine(int line);
    /// Puts the cursor there, and scrolls as showLine() does unless it is well in view.
    void revealLine(int line, double shareAbove);

protected:
    /// Writes under a line, in the colours of a diagnostic.
    void noteUnder(int line, const QString& text, findings::Severity severity);
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void restyle();
    QString foldedUnder(int row, QString note) const;

    Language m_language = Language::OpenCl;
    BackgroundTask* m_deadLines = nullptr;
};

} // namespace clscope::ui
