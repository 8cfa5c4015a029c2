#include "ui/views/lab/outcome_strip.h"

#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/panels.h"

#include <QBoxLayout>
#include <QPainter>

namespace clscope::ui {

OutcomeStrip::OutcomeStrip()
    : m_headline(new Caption({}, Caption::Style::Heading)),
      m_details(new Caption({}, Caption::Style::Muted)) {
    m_headline->setObjectName("headline");
    m_details->setObjectName("details");
    m_details->setWordWrap(true);
    m_details->setAlignment(Qt::AlignTop | Qt::AlignLeft);
    m_details->setFixedHeight(3 * fontMetrics().lineSpacing());
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(38, 8, 10, 6);
    column->setSpacing(2);
    column->addWidget(m_headline);
    column->addWidget(m_details);
}

void OutcomeStrip::showOutcome(const RunOutcome& outcome) {
    m_outcome = outcome;
    m_outcome.details.removeAll("");
    m_headline->setText(outcome.headline);
    m_details->setText(m_outcome.details.join('\n'));
    setToolTip(plainTooltip(outcome.headline + '\n' + m_details->text()));
    update();
}

void OutcomeStrip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    QIcon sign = icon("lab", theme::muted());
    QColor background = palette().color(QPalette::Base);
    if (m_outcome.mood == RunOutcome::Mood::Passed) {
        sign = icon("passed", theme::good());
        background = theme::tint(theme::good(), 0.08);
    } else if (m_outcome.mood == RunOutcome::Mood::Failed) {
        sign = theme::iconOf(findings::Severity::Error);
        background = theme::tint(theme::colorOf(findings::Severity::Error), 0.08);
    } else if (m_outcome.mood == RunOutcome::Mood::Working) {
        sign = icon("run", theme::accent());
    }
    painter.fillRect(rect(), background);
    sign.paint(&painter, 12, m_headline->geometry().center().y() - 8, 18, 18);
    painter.fillRect(0, height() - 1, width(), 1, theme::line());
    if (m_outcome.progress)
        painter.fillRect(0, height() - 3, qRound(width() * *m_outcome.progress), 3, theme::accent());
}

} // namespace clscope::ui
