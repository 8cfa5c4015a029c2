#pragma once

#include "core/session/printed.h"

#include <QPlainTextEdit>
#include <QTimer>

namespace clscope::ui {

/// The last lines that the traced program printed.
class OutputPane : public QPlainTextEdit {
public:
    explicit OutputPane(QWidget* parent = nullptr);

    /// Shown a moment later, so that a flood costs no more than what fits in the pane.
    void print(const QString& text, bool toStandardError);

    void showAll(const session::Printed& printed);

    QSize sizeHint() const override { return {600, 84}; }

protected:
    void changeEvent(QEvent* event) override;

private:
    void flush();

    QList<std::pair<QString, bool>> m_pending;
    qsizetype m_pendingSize = 0;
    bool m_skipped = false;
    QTimer m_flush;
};

} // namespace clscope::ui
