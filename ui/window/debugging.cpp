// What the debugger asks of the window.

#include "core/base/error.h"
#include "core/base/files.h"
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
    m_workspace.navigation().showPage(Page::Debugger);
    m_pages->view<DebuggerView>(Page::Debugger).open(request);
}

void MainWindow::traceForInputs(const DebugRequest& request) {
    TraceRequest again = requestOfSession();
    again.contents = true;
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
