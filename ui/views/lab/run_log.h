#pragma once

#include <QPlainTextEdit>

namespace clscope::ui {

/// What the lab did and what kernels printed, in order.
class RunLog : public QPlainTextEdit {
public:
    enum class Tone : std::uint8_t { Plain, Quiet, Good, Bad, Verbatim };

    RunLog();

    /// All but Verbatim text is a paragraph of its own.
    void add(const QString& text, Tone tone = Tone::Plain);

protected:
    void changeEvent(QEvent* event) override;
};

} // namespace clscope::ui
