#pragma once

#include "ui/state/workspace.h"
#include "ui/trace/trace_request.h"

#include <QWidget>

namespace clscope::devices {
struct Inventory;
}

namespace clscope::ui {

class Card;

/// What a user can do first, with the recent files, the examples and the machine's devices.
class StartView : public QWidget {
    Q_OBJECT
public:
    explicit StartView(Workspace& workspace, QWidget* parent = nullptr);

signals:
    void traceChosen();
    void openChosen();
    void fileChosen(const QString& file);
    void exampleChosen(const QString& experiment);
    void programChosen(const clscope::ui::TraceRequest& request);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeTiles();
    Card* makePrograms();
    Card* makeExamples();
    void listRecentFiles();
    void listDevices(const devices::Inventory& inventory);

    Workspace& m_workspace;
    Card* m_recent;
    Card* m_devices;
};

} // namespace clscope::ui
