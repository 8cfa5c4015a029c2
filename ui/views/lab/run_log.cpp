#include "ui/views/lab/run_log.h"

#include "ui/state/theme.h"

#include <QScrollBar>

namespace clscope::ui {

RunLog::RunLog() {
    setObjectName("log");
    setReadOnly(true);
    setMaximumBlockCount(10'000);
    setPlaceholderText("Times, checks, findings and what kernels print appear here. Ctrl+Enter runs.");
}

void RunLog::add(const QString& text, Tone tone) {
    if (text.isEmpty())
        return;
    QTextCharFormat format;
    if (tone == Tone::Verbatim)
        format.setFont(theme::monospace());
    else if (tone != Tone::Plain)
        format.setForeground(tone == Tone::Quiet  ? theme::muted()
                             : tone == Tone::Good ? theme::good()
                                                  : theme::colorOf(findings::Severity::Error));
    QTextCursor end(document());
    end.movePosition(QTextCursor::End);
    end.insertText(tone == Tone::Verbatim ? text : (end.atBlockStart() ? "" : "\n") + text.trimmed() + '\n',
                   format);
    verticalScrollBar()->setValue(verticalScrollBar()->maximum());
}

} // namespace clscope::ui
