#pragma once

namespace clscope::ui {

class Sessions;

/// Has SIGTERM, SIGINT and SIGHUP end the application's event loops without a question, so that destructors
/// stop the traced program and write the lab's draft. Unsaved traces are kept for recovery. The same signal
/// again ends the process at once.
void quitOnSignals(Sessions& sessions);

/// If such a signal came, dies of it, as the sender and the shell expect.
void passOnSignal();

} // namespace clscope::ui
