#include "ui/widgets/panes.h"

#include "ui/state/theme.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QHeaderView>
#include <QMenu>
#include <QPainter>
#include <QStackedWidget>
#include <QToolButton>

namespace clscope::ui {
namespace {

class Divider : public QWidget {
protected:
    void paintEvent(QPaintEvent* /*event*/) override { QPainter(this).fillRect(rect(), theme::line()); }
};

} // namespace

TabbedPane::TabbedPane()
    : m_tabs(new QButtonGroup(this)), m_strip(new QHBoxLayout), m_pages(new QStackedWidget) {
    auto* strip = new QWidget;
    strip->setLayout(m_strip);
    strip->setFixedHeight(fontMetrics().height() + 18);
    m_strip->setContentsMargins(6, 0, 6, 0);
    m_strip->setSpacing(2);
    m_strip->addStretch();
    stack(*this, {strip, divider(), m_pages}, m_pages);
    connect(m_tabs, &QButtonGroup::idToggled, this, [this](int index, bool checked) {
        for (QWidget* control : m_controls[index])
            control->setVisible(checked);
        if (checked)
            m_pages->setCurrentIndex(index);
    });
}

void TabbedPane::addPage(const QString& name, QWidget* page, const QList<QWidget*>& controls) {
    const int index = m_pages->addWidget(page);
    m_controls.push_back(controls);
    for (QWidget* control : controls) {
        m_strip->addWidget(control);
        control->hide();
    }
    QToolButton* tab = flatButton(name, {});
    tab->setObjectName(name + " tab");
    tab->setCheckable(true);
    m_strip->insertWidget(index, tab);
    m_tabs->addButton(tab, index);
    tab->setChecked(index == 0);
}

void TabbedPane::showPage(QWidget* page) {
    m_tabs->button(m_pages->indexOf(page))->setChecked(true);
}

QWidget* TabbedPane::currentPage() const {
    return m_pages->currentWidget();
}

QToolButton* flatButton(const QString& text, const QString& tooltip, const std::function<void()>& action) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setObjectName(text);
    button->setToolTip(tooltip);
    button->setAutoRaise(true);
    if (action)
        QObject::connect(button, &QToolButton::clicked, button, action);
    return button;
}

QToolButton* menuButton(const QString& text, const QString& tooltip) {
    QToolButton* button = flatButton(text, tooltip);
    button->setText(text + " ▾");
    // With setMenu() the style would add an arrow of its own, in the corner.
    auto* menu = new QMenu(button);
    menu->setToolTipsVisible(true);
    QObject::connect(button, &QToolButton::clicked, menu,
                     [=] { menu->popup(button->mapToGlobal(button->rect().bottomLeft())); });
    return button;
}

QMenu& menuOf(const QToolButton* button) {
    return *button->findChild<QMenu*>();
}

QWidget* divider() {
    auto* line = new Divider;
    line->setFixedHeight(1);
    return line;
}

void stack(QWidget& parent, const QList<QWidget*>& widgets, QWidget* stretched) {
    auto* column = new QVBoxLayout(&parent);
    column->setContentsMargins({});
    column->setSpacing(0);
    for (QWidget* widget : widgets)
        column->addWidget(widget, widget == stretched ? 1 : 0);
}

} // namespace clscope::ui
