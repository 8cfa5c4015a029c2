#include "ui/window/pages.h"

#include "ui/state/page.h"
#include "ui/views/callers/callers_view.h"
#include "ui/views/compare/compare_view.h"
#include "ui/views/data/data_view.h"
#include "ui/views/debugger/debugger_view.h"
#include "ui/views/devices/devices_view.h"
#include "ui/views/findings/findings_view.h"
#include "ui/views/lab/lab_view.h"
#include "ui/views/memory/memory_view.h"
#include "ui/views/profile/profile_view.h"
#include "ui/views/start/start_view.h"
#include "ui/views/summary/summary_view.h"
#include "ui/views/tables/calls_view.h"
#include "ui/views/tables/errors_view.h"
#include "ui/views/tables/kernels_view.h"
#include "ui/views/tables/objects_view.h"
#include "ui/views/tables/transfers_view.h"
#include "ui/views/timeline/timeline_view.h"

namespace clscope::ui {

namespace {

template <typename ViewType>
QWidget* makeView(Workspace& workspace) {
    return new ViewType(workspace);
}

// clang-format off
constexpr auto pageTable = std::to_array<PageInfo>({
    {Page::Start,     "Start",     "Ctrl+0", false, false, makeView<StartView>},
    {Page::Summary,   "Summary",   "Ctrl+1", true,  true,  makeView<SummaryView>},
    {Page::Findings,  "Findings",  "Ctrl+2", true,  true,  makeView<FindingsView>},
    {Page::Timeline,  "Timeline",  "Ctrl+3", true,  true,  makeView<TimelineView>},
    {Page::Calls,     "Calls",     "Ctrl+4", true,  true,  makeView<CallsView>},
    {Page::Callers,   "Callers",   "Ctrl+G", true,  true,  makeView<CallersView>},
    {Page::Objects,   "Objects",   "Ctrl+5", true,  true,  makeView<ObjectsView>},
    {Page::Memory,    "Memory",    "Ctrl+6", true,  true,  makeView<MemoryView>},
    {Page::Kernels,   "Kernels",   "Ctrl+7", true,  true,  makeView<KernelsView>},
    {Page::Profile,   "Profile",   "Ctrl+P", true,  true,  makeView<ProfileView>},
    {Page::Data,      "Data",      "Ctrl+D", true,  false, makeView<DataView>},
    {Page::Debugger,  "Debugger",  "Ctrl+B", false, false, makeView<DebuggerView>},
    {Page::Transfers, "Transfers", "Ctrl+8", true,  true,  makeView<TransfersView>},
    {Page::Errors,    "Errors",    "Ctrl+9", true,  true,  makeView<ErrorsView>},
    {Page::Compare,   "Compare",   "Ctrl+K", true,  false, makeView<CompareView>},
    {Page::Lab,       "Lab",       "Ctrl+L", false, false, makeView<LabView>},
    {Page::Devices,   "Devices",   "Ctrl+E", false, false, makeView<DevicesView>},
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
        if (QWidget* old = currentWidget())
            old->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        setCurrentWidget(&widgetOf(page));
        currentWidget()->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
        currentWidget()->setFocus();
    };
    connect(&workspace.navigation(), &Navigation::pageChanged, this, show);
    show(workspace.navigation().page());
}

QWidget& PageStack::widgetOf(Page page) {
    if (!hasMade(page))
        addWidget(m_views[page] = infoOf(page).make(m_workspace));
    return *m_views[page];
}

} // namespace clscope::ui
