// What the debugger asks of the window.

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/model/launch_numbers.h"
#include "ui/state/sessions.h"
#include "ui/state/text.h"
#include "ui/trace/trace_request.h"
#include "ui/views/debugger/debugger_view.h"
#include "ui/window/docks.h"
#include "ui/window/main_window.h"
#include "ui/window/pages.h"

namespace clscope::ui {

void MainWindow::debug(const DebugRequest& request) {
    m_docks->closeSource(); // The page has the kernel's source itself.
    // A run that kept a single launch may be the one to debug, though the page would choose another.
    const bool isOfThisRun =
        request.value || request.experiment ||
        (!m_workspace.model().capturedLaunches.empty() &&
         nameOfLaunch(m_workspace.model(), m_workspace.model().capturedLaunches.front().command) ==
             request.launch);
    m_workspace.navigation().showPage(Page::Debugger,
                                      isOfThisRun ? Navigation::Run::This : Navigation::Run::Best);
    m_pages->view<DebuggerView>(Page::Debugger).open(request);
}

void MainWindow::traceForInputs(const DebugRequest& request) {
    TraceRequest again = requestOfSession();
    setRunMode(again, RunMode::WithData);
    again.captureLaunch = request.launch;
    m_awaitsInputs = request;
    traceAgain(again);
}

void MainWindow::traceWithSource(const std::string& oldSource, const std::string& newSource) try {
    TraceRequest again = requestOfSession();
    const std::string stem = m_workspace.sessions().newSessionPath().toStdString();
    writeFile(again.replacedSource = stem + "-old.txt", oldSource);
    writeFile(again.newSource = stem + "-new.txt", newSource);
    traceAgain(again);
} catch (const Error& error) {
    emit m_workspace.notice(findings::Severity::Error, sentence(error.what()));
}

} // namespace clscope::ui
