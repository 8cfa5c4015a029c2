#pragma once

#include <QStyledItemDelegate>

namespace clscope::ui {

/// Draws a finding: a line with its rule and site, then its message and its advice in as many lines as they
/// take.
class FindingDelegate : public QStyledItemDelegate {
public:
    enum Role : std::uint16_t { SeverityRole = Qt::UserRole, RuleRole, DetailsRole, AdviceRole };

    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

} // namespace clscope::ui
