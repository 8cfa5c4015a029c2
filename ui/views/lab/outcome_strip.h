#pragma once

#include <QWidget>

namespace clscope::ui {

class Caption;

/// How the last run or sweep came out.
struct RunOutcome {
    enum class Mood : std::uint8_t { Neutral, Working, Passed, Failed };

    Mood mood = Mood::Neutral;
    QString headline;
    QStringList details;
    std::optional<double> progress; ///< From 0 to 1.
};

/// Shows the outcome above the results. It keeps its height, so that nothing below jumps from run to run.
class OutcomeStrip : public QWidget {
public:
    OutcomeStrip();

    void showOutcome(const RunOutcome& outcome);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    RunOutcome m_outcome;
    Caption* m_headline;
    Caption* m_details;
};

} // namespace clscope::ui
