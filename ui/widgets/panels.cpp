#include "ui/widgets/panels.h"

#include "ui/state/theme.h"
#include "ui/widgets/icons.h"

#include <QBoxLayout>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>
#include <QToolButton>

namespace clscope::ui {

Caption::Caption(const QString& text, Style style, QWidget* parent) : QLabel(text, parent), m_style(style) {
    setTextFormat(Qt::PlainText);
    constexpr std::array scales{1.0, 1.0, 1.05, 1.6, 1.75};
    QFont styled = font();
    styled.setPointSizeF(styled.pointSizeF() * scales[static_cast<std::size_t>(style)]);
    styled.setWeight(style == Style::Heading || style == Style::Title ? QFont::DemiBold : QFont::Normal);
    setFont(styled);
}

QSize Caption::minimumSizeHint() const {
    return {0, fontMetrics().height()};
}

void Caption::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setPen(m_style == Style::Muted ? theme::muted() : palette().color(QPalette::Text));
    if (wordWrap())
        painter.drawText(contentsRect(), alignment() | Qt::TextWordWrap, text());
    else
        painter.drawText(contentsRect(), alignment() | Qt::TextSingleLine,
                         fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width() + 1));
}

void paintSheet(QPainter& painter, const QRect& area, const QColor& fill, const QColor& border) {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(border.isValid() ? QPen(border) : QPen(Qt::NoPen));
    painter.setBrush(fill);
    painter.drawRoundedRect(QRectF(area).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
}

Card::Card(const QString& heading, QWidget* parent) : QWidget(parent), m_contents(new QVBoxLayout) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 12, 16, 12);
    layout->setSpacing(6);
    if (!heading.isEmpty())
        layout->addWidget(new Caption(heading, Caption::Style::Heading));
    m_contents->setSpacing(2);
    layout->addLayout(m_contents);
    layout->addStretch();
}

void Card::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    paintSheet(painter, rect(), palette().color(QPalette::Base), theme::line());
}

QBoxLayout& fillWithPage(QWidget& view, int widest) {
    auto* column = new QWidget;
    column->setMaximumWidth(widest);
    auto* contents = new QVBoxLayout(column);
    contents->setContentsMargins(20, 16, 20, 16);
    contents->setSpacing(12);

    auto* page = new QWidget;
    auto* centred = new QHBoxLayout(page);
    centred->setContentsMargins({});
    centred->addWidget(column);

    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setWidgetResizable(true);
    scroller->setWidget(page);
    auto* layout = new QVBoxLayout(&view);
    layout->setContentsMargins({});
    layout->addWidget(scroller);
    return *contents;
}

QWidget* titleStrip(QWidget* title, std::initializer_list<QWidget*> controls) {
    auto* strip = new QWidget;
    strip->setFixedHeight(strip->fontMetrics().height() + 20);
    auto* layout = new QHBoxLayout(strip);
    layout->setContentsMargins(10, 0, 8, 0);
    layout->addWidget(title, 1);
    for (QWidget* control : controls)
        layout->addWidget(control);
    return strip;
}

Banner::Banner(QWidget* parent) : QWidget(parent), m_text(new QLabel), m_action(new QPushButton) {
    m_text->setTextFormat(Qt::PlainText);
    m_text->setWordWrap(true);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setMinimumWidth(1);
    auto* close = new QToolButton;
    close->setIcon(icon("close"));
    close->setAutoRaise(true);
    close->setAccessibleName("Dismiss");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(36, 5, 6, 6);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_action);
    layout->addWidget(close);
    connect(m_action, &QPushButton::clicked, this, &Banner::actionChosen);
    connect(close, &QToolButton::clicked, this, [this] {
        hide();
        emit dismissed();
    });
    hide();
}

void Banner::say(findings::Severity severity, const QString& text, const QString& action) {
    m_severity = severity;
    m_text->setText(text);
    m_action->setText(action);
    m_action->setVisible(!action.isEmpty());
    show();
    update();
}

void Banner::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const QColor color = theme::colorOf(m_severity);
    painter.fillRect(rect(), theme::tint(color, 0.14));
    painter.fillRect(0, height() - 1, width(), 1, theme::tint(color, 0.4));
    theme::iconOf(m_severity).paint(&painter, 12, height() / 2 - 8, 16, 16);
}

} // namespace clscope::ui
