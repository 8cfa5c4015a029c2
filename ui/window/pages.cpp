#include "ui/window/pages.h"

#include "ui/state/page.h"
#include "ui/views/calls/callers_view.h"
#include "ui/views/compare/compare_view.h"
#include "ui/views/data/data_view.h"
#include "ui/views/debugger/debugger_view.h"
#include "ui/views/findings/findings_view.h"
#include "ui/views/lab/lab_view.h"
#include "ui/views/objects/objects_view.h"
#include "ui/views/start/devices_view.h"

#include "ui/views/calls/calls_view.h"
#include "ui/views/start/start_view.h"
#include "ui/views/summary/summary_view.h"

#include "ui/views/kernels/kernels_view.h"

#include "ui/views/calls/transfers_view.h"
#include "ui/views/timeline/timeline_view.h"
#include "ui/widgets/page_tabs.h"
#include "ui/widgets/panes.h"

namespace clscope::ui {

namespace {

template <typename ViewType>
QWidget* makeView(Workspace& workspace) {
    return new ViewType(workspace);
}

// clang-format off
constexpr auto pageTable = std::to_array<PageInfo>({
    {Page::Start,          Page::Start,    "start",           "Start",              "Ctrl+0", false, false, makeView<StartView>},
    {Page::Devices,        Page::Start,    "devices",         "Devices",            "Ctrl+E", false, false, makeView<DevicesView>},
    {Page::Summary,        Page::Summary,  "summary",         "Summary",            "Ctrl+1", true,  true,  makeView<SummaryView>},
    {Page::Findings,       Page::Findings, "findings",        "Findings",           "Ctrl+2", true,  true,  makeView<FindingsView>},
    {Page::Failures,       Page::Findings, "errors",          "Failed calls",       "Ctrl+9", true,  true,  nullptr},
    {Page::Timeline,       Page::Timeline, "timeline",        "Timeline",           "Ctrl+3", true,  true,  makeView<TimelineView>},
    {Page::Calls,          Page::Calls,    "calls",           "Calls",              "Ctrl+4", true,  true,  makeView<CallsView>},
    {Page::Transfers,      Page::Calls,    "transfers",       "Transfers",          "Ctrl+8", true,  true,  makeView<TransfersView>},
    {Page::Callers,        Page::Calls,    "callers",         "Callers",            "Ctrl+G", true,  true,  makeView<CallersView>},
    {Page::Objects,        Page::Objects,  "objects",         "Objects",            "Ctrl+5", true,  true,  makeView<ObjectsView>},
    {Page::Memory,         Page::Objects,  "memory",          "Memory",             "Ctrl+6", true,  true,  nullptr},
    {Page::Kernels,        Page::Kernels,  "kernels",         "Kernels",            "Ctrl+7", true,  true,  makeView<KernelsView>},
    {Page::Profile,        Page::Kernels,  "profile",         "Source and profile", "Ctrl+P", true,  true,  nullptr},
    {Page::Roofline,       Page::Kernels,  "roofline",        "Roofline",           "",       true,  true,  nullptr},
    {Page::KernelFindings, Page::Kernels,  "kernel-findings", "Kernel's findings",  "",       true,  true,  nullptr},
    {Page::Data,           Page::Data,     "data",            "Data",               "Ctrl+D", true,  false, makeView<DataView>},
    {Page::Debugger,       Page::Debugger, "debugger",        "Debugger",           "Ctrl+B", false, false, makeView<DebuggerView>},
    {Page::Compare,        Page::Compare,  "compare",         "Compare",            "Ctrl+K", true,  false, makeView<CompareView>},
    {Page::Lab,            Page::Lab,      "lab",             "Lab",                "Ctrl+L", false, false, makeView<LabView>},
});
// clang-format on

} // namespace

std::span<const PageInfo> allPages() {
    return pageTable;
}

const PageInfo& infoOf(Page page) {
    return *std::ranges::find(pageTable, page, &PageInfo::page);
}

PageStack::PageStack(Workspace& workspace, QWidget* parent) : QStackedWidget(parent), m_workspace(workspace) {
    const auto show = [this](Page page) {
        // A stack is as large as its largest page, unless the hidden ones give way.
        QWidget& frame = frameOf(infoOf(page).make ? page : infoOf(page).home);

        if (QWidget* old = currentWidget())
            old->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        setCurrentWidget(&frame);
        currentWidget()->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
        currentWidget()->setFocus();
    };
    connect(&workspace.navigation(), &Navigation::pageChanged, this, show);
    show(workspace.navigation().page());
}

QWidget& PageStack::widgetOf(Page page) {
    frameOf(page);
    return *m_views[page];
}

QWidget& PageStack::frameOf(Page page) {
    QWidget*& frame = m_frames[page];
    if (frame)
        return *frame;
    QWidget* view = frame = m_views[page] = infoOf(page).make(m_workspace);
    std::vector<std::pair<Page, QString>> tabs;
    for (const PageInfo& info : pageTable)
        if (info.home == infoOf(page).home && info.make)
            tabs.emplace_back(info.page, info.title);
    if (tabs.size() > 1) {
        stack(*(frame = new QWidget), {tabStrip(new PageTabs(m_workspace, tabs)), view}, view);
        frame->setFocusProxy(view);
    }
    addWidget(frame);
    return *frame;
}

} // namespace clscope::ui
