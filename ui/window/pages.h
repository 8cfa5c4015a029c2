#pragma once

#include "ui/state/page.h"
#include "ui/state/workspace.h"

#include <QStackedWidget>

namespace clscope::ui {

struct PageInfo {
    Page page;
    const char* title; ///< In lower case, also the name of its icon and its value for --view.
    const char* shortcut;
    bool needsSession;
    bool filters; ///< It obeys the filter and the time range.
    QWidget* (*make)(Workspace&);

    /// The debugger shows the host's lines of a session too, though it can do without one.
    bool hasSourcePane() const { return needsSession || page == Page::Debugger; }
    QString name() const { return QString(title).toLower(); }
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

    Workspace& m_workspace;
    std::map<Page, QWidget*> m_views;
};

} // namespace clscope::ui
