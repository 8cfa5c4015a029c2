#include "ui/views/lab/run_log.h"

#include "ui/state/theme.h"

#include <QScrollBar>
#include <QTextBlock>

namespace clscope::ui {

namespace {

/// Text keeps its tone in this property, so that it can be coloured anew for another theme.
constexpr int toneProperty = QTextFormat::UserProperty;

QTextCharFormat formatOf(RunLog::Tone tone) {
    QTextCharFormat format;
    format.setProperty(toneProperty, static_cast<int>(tone));
    switch (tone) {
    case RunLog::Tone::Quiet: format.setForeground(theme::muted()); break;
    case RunLog::Tone::Good: format.setForeground(theme::good()); break;
    case RunLog::Tone::Bad: format.setForeground(theme::colorOf(findings::Severity::Error)); break;
    case RunLog::Tone::Verbatim: format.setFont(theme::monospace()); break;
    case RunLog::Tone::Plain: break;
    }
    return format;
}

} // namespace

RunLog::RunLog() {
    setObjectName("log");
    setReadOnly(true);
    setFrameShape(QFrame::NoFrame);
    document()->setDocumentMargin(10);
    setMaximumBlockCount(10'000);
    setPlaceholderText("Times, checks, findings and what kernels print appear here.");
}

void RunLog::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() != QEvent::PaletteChange)
        return;
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        for (const QTextLayout::FormatRange& range : block.textFormats()) {
            cursor.setPosition(block.position() + range.start);
            cursor.setPosition(block.position() + range.start + range.length, QTextCursor::KeepAnchor);
            cursor.setCharFormat(formatOf(static_cast<Tone>(range.format.intProperty(toneProperty))));
        }
    }
    cursor.endEditBlock();
}

void RunLog::add(const QString& text, Tone tone) {
    if (text.isEmpty())
        return;
    QTextCursor end(document());
    end.movePosition(QTextCursor::End);
    end.insertText(tone == Tone::Verbatim ? text : (end.atBlockStart() ? "" : "\n") + text.trimmed() + '\n',
                   formatOf(tone));
    verticalScrollBar()->setValue(verticalScrollBar()->maximum());
}

} // namespace clscope::ui
