#pragma once

#include "ui/state/workspace.h"

#include <QWidget>

namespace clscope::ui {

class Banner;

/// What the user must know about the session, and the latest notice.
class Banners : public QWidget {
public:
    explicit Banners(Workspace& workspace, QWidget* parent = nullptr);

private:
    void offerRecovery();
    void showCondition();
    void showBlocked();

    Workspace& m_workspace;
    Banner* m_notice;
    Banner* m_condition; ///< The session is cut, empty or incomplete.
    Banner* m_blocked;
    QString m_conditionSaid;
    model::CallId m_blockedCall;
};

} // namespace clscope::ui
