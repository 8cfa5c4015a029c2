#pragma once

#include <QWidget>

#include <functional>
#include <vector>

class QButtonGroup;
class QHBoxLayout;
class QMenu;
class QStackedWidget;
class QToolButton;

/// What the panels of the lab and the debugger are made of.
namespace clscope::ui {

/// Pages under a strip of their names. A page may have controls of its own at the strip's other end.
class TabbedPane : public QWidget {
public:
    TabbedPane();

    void addPage(const QString& name, QWidget* page, const QList<QWidget*>& controls = {});
    void showPage(QWidget* page);
    QWidget* currentPage() const;

private:
    QButtonGroup* m_tabs;
    QHBoxLayout* m_strip;
    QStackedWidget* m_pages;
    std::vector<QList<QWidget*>> m_controls;
};

/// A flat button. Its text is also its object name.
QToolButton* flatButton(const QString& text, const QString& tooltip,
                        const std::function<void()>& action = {});
/// One that opens menuOf() it.
QToolButton* menuButton(const QString& text, const QString& tooltip);
QMenu& menuOf(const QToolButton* button);
/// A line in the theme's colour.
QWidget* divider();
/// The widgets one above the other, with no margins. `stretched` takes the spare height.
void stack(QWidget& parent, const QList<QWidget*>& widgets, QWidget* stretched);

} // namespace clscope::ui
