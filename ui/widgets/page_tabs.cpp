#include "ui/widgets/page_tabs.h"

#include "ui/state/text.h"
#include "ui/widgets/panes.h"

#include <QBoxLayout>

namespace clscope::ui {

PageTabs::PageTabs(Workspace& workspace, const std::vector<std::pair<Page, QString>>& tabs) : m_tabs(tabs) {
    setAccessibleName("Tabs");
    setDrawBase(false);
    setExpanding(false);
    setUsesScrollButtons(false);
    for (const auto& [page, title] : tabs)
        addTab(title);
    const auto follow = [this](Page page) {
        if (const int index = indexOf(page); index < count()) {
            setTabVisible(index, true);
            setCurrentIndex(index);
        }
    };
    follow(workspace.navigation().page());
    connect(&workspace.navigation(), &Navigation::pageChanged, this, follow);
    connect(this, &QTabBar::currentChanged, this, [this, &workspace](int index) {
        if (isVisible() && m_tabs[index].first != workspace.navigation().page())
            workspace.navigation().showPage(m_tabs[index].first);
    });
}

int PageTabs::indexOf(Page page) const {
    return static_cast<int>(std::ranges::find(m_tabs, page, &std::pair<Page, QString>::first) -
                            m_tabs.begin());
}

void PageTabs::setCount(Page page, std::size_t count) {
    const int index = indexOf(page);
    setTabText(index, m_tabs[index].second + (count > 0 ? qt(" (" + formatCount(count) + ')') : ""));
}

void PageTabs::setOffered(Page page, bool offered) {
    const int index = indexOf(page);
    if (const bool visible = offered || index == currentIndex(); visible != isTabVisible(index))
        setTabVisible(index, visible);
}

QWidget* tabStrip(PageTabs* tabs, std::initializer_list<QWidget*> controls) {
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins(6, 3, 8, 0);
    layout->setSpacing(8);
    layout->addWidget(tabs, 0, Qt::AlignBottom);
    layout->addStretch();
    for (QWidget* control : controls)
        layout->addWidget(control);
    auto* strip = new QWidget;
    strip->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    stack(*strip, {row, divider()}, row);
    return strip;
}

} // namespace clscope::ui
