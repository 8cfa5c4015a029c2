#include "ui/trace/output_pane.h"

#include "ui/state/theme.h"

#include "ui/state/text.h"
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>

namespace clscope::ui {

OutputPane::OutputPane(QWidget* parent) : QPlainTextEdit(parent) {
    constexpr int linesKept = 20'000;
    setAccessibleName("Output");
    setReadOnly(true);
    setFrameShape(QFrame::NoFrame);
    setFont(theme::monospace());
    document()->setDocumentMargin(10);
    setLineWrapMode(NoWrap);
    setMaximumBlockCount(linesKept);
    setPlaceholderText(
        "What a program prints while you trace it appears here. A saved session can carry it.");
    m_flush.setSingleShot(true);
    m_flush.setInterval(100);
    connect(&m_flush, &QTimer::timeout, this, &OutputPane::flush);
}

void OutputPane::print(const QString& text, bool toStandardError) {
    constexpr qsizetype mostAtOnce = 100'000;
    m_pending.emplaceBack(text.right(mostAtOnce), toStandardError);
    m_pendingSize += m_pending.back().first.size();
    m_skipped |= text.size() > mostAtOnce || m_pendingSize > mostAtOnce;
    while (m_pendingSize > mostAtOnce)
        m_pendingSize -= m_pending.takeFirst().first.size();
    if (!m_flush.isActive())
        m_flush.start();
}

void OutputPane::showAll(const session::Printed& printed) {
    for (const session::Printed::Piece& piece : printed.pieces)
        m_pending.emplaceBack(qt(session::Printed::omissionBefore(piece) + piece.text),
                              piece.toStandardError);
    flush();
}

/// The red of standard error differs between the themes.
void OutputPane::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() != QEvent::PaletteChange)
        return;
    QTextCharFormat red;
    red.setForeground(theme::colorOf(findings::Severity::Error));
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        for (const QTextLayout::FormatRange& range : block.textFormats()) {
            if (!range.format.hasProperty(QTextFormat::ForegroundBrush))
                continue;
            cursor.setPosition(block.position() + range.start);
            cursor.setPosition(cursor.position() + range.length, QTextCursor::KeepAnchor);
            cursor.setCharFormat(red);
        }
    }
    cursor.endEditBlock();
}

void OutputPane::flush() {
    constexpr int longestLine = 4000;
    static const QRegularExpression terminalCodes("\x1b\\[[0-9;?]*[A-Za-z]");
    const bool atEnd = verticalScrollBar()->value() == verticalScrollBar()->maximum();
    if (std::exchange(m_skipped, false))
        m_pending.emplaceFront("\n[… more output than this pane can show …]\n", true);

    QTextCursor end(document());
    end.movePosition(QTextCursor::End);
    end.beginEditBlock();
    // Qt lays out a whole line anew for each addition to it.
    if (end.positionInBlock() > longestLine)
        end.insertBlock();
    for (auto& [text, toStandardError] : m_pending) {
        QTextCharFormat format;
        if (toStandardError)
            format.setForeground(theme::colorOf(findings::Severity::Error));
        end.insertText(text.remove(terminalCodes), format);
    }
    end.endEditBlock();
    m_pending.clear();
    m_pendingSize = 0;
    if (atEnd)
        verticalScrollBar()->setValue(verticalScrollBar()->maximum());
}

} // namespace clscope::ui
