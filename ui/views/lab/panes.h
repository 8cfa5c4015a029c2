#pragma once

#include "ui/widgets/row_table.h"

class QButtonGroup;
class QHBoxLayout;
class QMenu;
class QStackedWidget;
class QToolButton;

/// What the lab's panels are made of.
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

/// A table of the lab's own rows, which stay when the window turns to another session.
class LabTable : public RowTable {
public:
    LabTable(Workspace& workspace, std::vector<TableColumn> columns, RowModel::CellOf cellOf);

    void showRows(std::size_t count, std::optional<std::uint32_t> selected);
    /// Makes it as high as its rows, up to that many.
    void fitRows(std::size_t most);

private:
    std::size_t m_count = 0;
    std::optional<std::uint32_t> m_selected;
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
QString asSentence(std::string_view text);

} // namespace clscope::ui
