#pragma once

#include <QStyledItemDelegate>

namespace clscope::ui {

/// Draws a finding: its icon, its message in as many lines as it takes, and a line of details.
class FindingDelegate : public QStyledItemDelegate {
public:
    enum Role : std::uint16_t { SeverityRole = Qt::UserRole, RuleRole, DetailsRole };

    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

} // namespace clscope::ui
