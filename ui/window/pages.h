#pragma once

#include "ui/state/page.h"
#include "ui/state/workspace.h"

#include <QStackedWidget>

namespace clscope::ui {

struct PageInfo {
    Page page;
    Page home;        ///< The page of the side bar that it is, or is a tab of.
    const char* name; ///< Its value for --view, and for a page of the side bar the name of its icon.
    const char* title;
    const char* shortcut;
    bool needsSession;
    bool filters;                 ///< It obeys the filter and the time range.
    QWidget* (*make)(Workspace&); ///< Null for a tab that the view of its home has itself.

    bool isInSidebar() const { return page == home; }
    /// The debugger shows the host's lines of a session too, though it can do without one.
    bool hasSourcePane() const { return needsSession || page == Page::Debugger; }
};

std::span<const PageInfo> allPages();
const PageInfo& infoOf(Page page);

/// Shows the workspace's page. Each view is made when it is first needed.
class PageStack : public QStackedWidget {
    Q_OBJECT
public:
    explicit PageStack(Workspace& workspace, QWidget* parent = nullptr);

    template <typename ViewType>
    ViewType& view(Page page) {
        return static_cast<ViewType&>(widgetOf(page));
    }
    bool hasMade(Page page) const { return m_views.contains(page); }

private:
    QWidget& widgetOf(Page page);
    QWidget& frameOf(Page page);

    Workspace& m_workspace;
    std::map<Page, QWidget*> m_views;
    std::map<Page, QWidget*> m_frames; ///< A view under the tabs that lead to its siblings.
};

} // namespace clscope::ui
