#pragma once

#include "ui/state/workspace.h"

#include <QTabBar>

namespace clscope::ui {

/// The tabs of one page. Each is a place of the navigation, so links lead to it and Back returns to it.
class PageTabs : public QTabBar {
public:
    PageTabs(Workspace& workspace, const std::vector<std::pair<Page, QString>>& tabs);

    /// Writes a number other than zero after a tab's title.
    void setCount(Page page, std::size_t count);
    /// A tab that is not offered is hidden, unless it is the current one.
    void setOffered(Page page, bool offered);

private:
    int indexOf(Page page) const;

    std::vector<std::pair<Page, QString>> m_tabs;
};

/// The tabs on a line that crosses the page, with controls at its other end.
QWidget* tabStrip(PageTabs* tabs, std::initializer_list<QWidget*> controls = {});

} // namespace clscope::ui
