#include "ui/views/calls/callers_view.h"

#include "ui/state/page.h"
#include "ui/state/text.h"
#include "ui/views/calls/flame_graph.h"
#include "ui/widgets/links.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/wording.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QMenu>
#include <QScrollArea>
#include <QStackedWidget>
#include <QTabBar>

namespace clscope::ui {
using query::CallNode;
using query::Cost;

CallersView::CallersView(Workspace& workspace, QWidget* parent)
    : View(workspace, parent), m_tabs(new QTabBar), m_cost(new QComboBox),
      m_hint(new Caption({}, Caption::Style::Muted)), m_pages(new QStackedWidget), m_flames(new FlameGraph),
      m_topDown(new CostTree("Top down")), m_bottomUp(new CostTree("Bottom up")),
      m_empty(new Caption({}, Caption::Style::Muted)), m_task(workspace) {
    m_tabs->setAccessibleName("Presentation");
    m_tabs->setDrawBase(false);
    m_tabs->setExpanding(false);
    m_tabs->setUsesScrollButtons(false);
    for (const char* title : {"Flame graph", "Top down", "Bottom up"})
        m_tabs->addTab(title);
    m_cost->setAccessibleName("Cost");
    for (const query::CostInfo& cost : query::costs) {
        m_cost->addItem(qt(cost.title));
        m_cost->setItemData(m_cost->count() - 1, qt(cost.explanation), Qt::ToolTipRole);
    }
    m_hint->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_empty->setAlignment(Qt::AlignCenter);
    m_empty->setWordWrap(true);
    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setWidgetResizable(true);
    scroller->setWidget(m_flames);
    for (QWidget* page : std::initializer_list<QWidget*>{scroller, m_topDown, m_bottomUp, m_empty})
        m_pages->addWidget(page);

    auto* strip = new QHBoxLayout;
    strip->setContentsMargins(6, 4, 8, 4);
    strip->setSpacing(8);
    strip->addWidget(m_tabs);
    strip->addWidget(m_hint, 1);
    strip->addWidget(m_cost);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(strip);
    layout->addWidget(m_pages, 1);
    setFocusProxy(m_flames);

    const auto select = [this](const CallNode& node) { navigation().select(node.call); };
    connect(m_tabs, &QTabBar::currentChanged, this, &CallersView::present);
    connect(m_cost, &QComboBox::activated, this, [this] {
        m_costChosen = true;
        present();
    });
    connect(m_flames, &FlameGraph::chosen, this, select);
    connect(m_flames, &FlameGraph::menuRequested, this, &CallersView::showMenu);
    for (CostTree* tree : {m_topDown, m_bottomUp}) {
        connect(tree, &CostTree::costChosen, this, [this](Cost cost) {
            m_cost->setCurrentIndex(static_cast<int>(cost));
            emit m_cost->activated(m_cost->currentIndex());
        });
        connect(tree, &CostTree::opened, this, &CallersView::showSource);
        connect(tree, &CostTree::menuRequested, this, &CallersView::showMenu);
    }
}

void CallersView::forget() {
    m_trees = {};
    m_flames->present(nullptr, {}, false);
    for (CostTree* tree : {m_topDown, m_bottomUp})
        tree->present(nullptr, {}, false);
    present();
}

void CallersView::refresh(Changes changes) {
    if (!(changes & (Change::Growth | Change::Range | Change::Filtered)))
        return;
    m_task.start(
        [range = navigation().range(), filter = navigation().filter()](const model::Model& model,
                                                                       const std::stop_token& stop) {
            const query::StackCosts costs = query::costsByStack(model, range, filter, stop);
            const auto tree = [&](query::Direction direction) {
                return std::make_shared<const query::CallTree>(buildCallTree(model, costs, direction));
            };
            return Trees{tree(query::Direction::TopDown), tree(query::Direction::BottomUp), costs.estimated};
        },
        [this](Trees trees) {
            m_trees = std::move(trees);
            // Some drivers give no device times, and the page should not open empty on them.
            const query::Costs& total = m_trees.topDown->front().costs;
            if (!m_costChosen)
                m_cost->setCurrentIndex(static_cast<int>(
                    total[Cost::DeviceTime] == 0 && total[Cost::HostWaiting] > 0 ? Cost::HostWaiting
                                                                                 : Cost::DeviceTime));
            present();
        },
        paceFor(changes));
}

QString CallersView::whyEmpty(const query::CostInfo& cost) const {
    if (!m_trees.topDown)
        return "Adding up…";
    if (cost.cost == Cost::Leaked)
        return emptyTextFor(workspace(), session().isLive()
                                             ? "Leaks are judged when the program ends."
                                             : "No memory was left unreleased by a process that exited.");
    if (cost.cost == Cost::DeviceTime)
        return emptyTextFor(workspace(), "No command has a device time. Choose another cost above.");
    return emptyTextFor(workspace(), "Nothing in this session has this cost. Choose another above.");
}

void CallersView::present() {
    const query::CostInfo& cost = query::costs[m_cost->currentIndex()];
    const bool stackless = model().recording.stacks == session::Stacks::Off;
    m_hint->setText(stackless                     ? "This session was recorded without stacks."
                    : m_tabs->currentIndex() == 0 ? "Click a function to zoom in, Esc to zoom out"
                                                  : "Double-click a row for its source");
    if (!m_trees.topDown || m_trees.topDown->front().costs[cost.cost] == 0) {
        m_empty->setText(whyEmpty(cost));
        return m_pages->setCurrentWidget(m_empty);
    }
    m_pages->setCurrentIndex(m_tabs->currentIndex());
    if (m_tabs->currentIndex() == 0)
        m_flames->present(m_trees.topDown, cost.cost, m_trees.estimated);
    else if (m_tabs->currentIndex() == 1)
        m_topDown->present(m_trees.topDown, cost.cost, m_trees.estimated);
    else
        m_bottomUp->present(m_trees.bottomUp, cost.cost, m_trees.estimated);
}

void CallersView::showSource(const CallNode& node) {
    if (node.frame >= 0)
        follow(workspace(), linkToFrame(model()[node.call].stack, node.frame));
}

void CallersView::showMenu(const CallNode& node, QPoint position) {
    if (!node.call)
        return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    connect(&workspace(), &Workspace::sessionLeaving, menu, &QMenu::close);
    const bool hasSource =
        node.frame >= 0 && !model()[model()[node.call].stack].frames[node.frame].file.empty();
    menu->addAction("Open source", this, [this, node] { showSource(node); })->setEnabled(hasSource);
    menu->addAction("Inspect its first call", this, [this, call = node.call] { navigation().select(call); });
    for (const auto& [text, page] : {std::pair("Show its calls", Page::Calls),
                                     {"Show it on the timeline", Page::Timeline},
                                     {"Sum it up", Page::Summary}})
        menu->addAction(text, this, [this, link = linkToSearch(page, node.name + ' ' + node.place)] {
            follow(workspace(), link);
        });
    if (m_tabs->currentIndex() == 0) {
        menu->addSeparator();
        menu->addActions(m_flames->actions());
    }
    menu->popup(position);
}

} // namespace clscope::ui
