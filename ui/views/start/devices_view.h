#pragma once

#include "core/devices/devices.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QTreeWidget;

namespace clscope::ui {

class Workspace;

/// This machine's platforms and devices, and the properties of the chosen one.
class DevicesView : public QWidget {
public:
    explicit DevicesView(Workspace& workspace, QWidget* parent = nullptr);

private:
    QWidget* arrangeButtons(Workspace& workspace);
    void list(const devices::Inventory& inventory);
    void showChosen();
    void copyProperties() const;

    devices::Inventory m_inventory;
    QTreeWidget* m_devices;
    QLabel* m_title;
    QLabel* m_note;
    QLineEdit* m_search;
    QTreeWidget* m_properties;
};

} // namespace clscope::ui
