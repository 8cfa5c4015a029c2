#pragma once

namespace clscope::ui {

/// Has SIGTERM, SIGINT and SIGHUP end the application's event loops without a question, so that destructors
/// stop the traced program and remove temporary sessions. The same signal again ends the process at once.
void quitOnSignals();

/// If such a signal came, dies of it, as the sender and the shell expect.
void passOnSignal();

} // namespace clscope::ui
