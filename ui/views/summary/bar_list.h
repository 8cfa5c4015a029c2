#pragma once

#include "ui/widgets/cells.h"

#include <QWidget>

namespace clscope::ui {

class Workspace;

/// A few named quantities, each with a bar. A click on one follows its link.
class BarList : public QWidget {
public:
    struct Item {
        QString name;
        Cell value; ///< Its text, bar, link and tooltip are used.
    };

    explicit BarList(Workspace& workspace, QWidget* parent = nullptr);

    void setItems(std::vector<Item> items, const QString& whenNone = {});
    const std::vector<Item>& items() const { return m_items; }
    QRect areaOf(std::size_t item) const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    const Item* itemAt(QPoint point) const;

    Workspace& m_workspace;
    std::vector<Item> m_items;
    QString m_whenNone;
};

} // namespace clscope::ui
