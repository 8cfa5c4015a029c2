#pragma once

#include "ui/state/debug_request.h"
#include "ui/state/navigation.h"
#include "ui/state/open_session.h"

namespace clscope::compare {
struct DataTrace;
}

namespace clscope::ui {

class Sessions;
struct RunGroup;
enum class RunMode : std::uint8_t;

/// The data of the run that the shown session is held against.
struct OtherRun {
    QString title;
    std::shared_ptr<const compare::DataTrace> data; ///< Null if there is none.
};

/// What all views share: the session that is shown, and where the user is in it. Views talk to this, never to
/// each other.
class Workspace : public QObject {
    Q_OBJECT
public:
    explicit Workspace(QObject* parent = nullptr);
    ~Workspace() override;

    /// The session that is shown. While none is open, it is an empty one of the kind None.
    OpenSession& session() { return *m_session; }
    const OpenSession& session() const { return *m_session; }
    const model::Model& model() const { return m_session->model(); }

    /// The session that is shown, and the other runs of its program.
    RunGroup& runs() const;

    Navigation& navigation() { return m_navigation; }
    const Navigation& navigation() const { return m_navigation; }

    /// Opens, follows and closes sessions.
    Sessions& sessions() const { return *m_sessions; }

    /// Compare's baseline, once that has been read. It is dropped when another session is shown.
    OtherRun otherRun;

    bool isBusy() const; ///< A file is being opened, or a BackgroundTask is due or running.

signals:
    void sessionLeaving(); ///< Another session is about to be shown.
    /// Of the session that is shown, and of the navigation.
    void changed(clscope::ui::Changes changes);

    // Requests to the window, which any view may emit.
    void notice(clscope::findings::Severity severity, const QString& plainText); ///< Shown as a banner.
    void sourceRequested(const clscope::session::Frame& frame);
    void programRequested(clscope::model::ObjectId program, int line); ///< Its source; the line may be 0.
    /// Capture it if need be, and open it in the lab. With devices, as a sweep over them.
    void labRequested(clscope::model::CommandId launch, const QStringList& devices, bool expectsOtherRun);
    /// Trace the program again in this mode, and stay on the page.
    void runRequested(clscope::ui::RunMode mode);
    void repeatRequested(); ///< Trace the program again as it was traced.
                            /// Open the Trace dialog with this value of --as-device.
    void traceAsDeviceRequested(const QString& choice);
    void debugRequested(const clscope::ui::DebugRequest& request);
    /// Trace the program again, keeping the inputs of the request's launch, and then open the debugger.
    void inputsRequested(const clscope::ui::DebugRequest& request);
    /// Trace the program again, with one source in the place of another.
    void rerunRequested(const std::string& oldSource, const std::string& newSource);

private:
    friend class Navigation;
    friend class Sessions;

    /// Shows the run of the trail's place, or none. Gives the trail that was left.
    Navigation::Trail exchange(Navigation::Trail trail);

    OpenSession m_noSession;
    OpenSession* m_session = &m_noSession;
    Navigation m_navigation{*this};
    std::unique_ptr<Sessions> m_sessions;
};

} // namespace clscope::ui
