#pragma once

#include "core/devices/devices.h"
#include "ui/views/lab/form.h"

namespace clscope::ui {

/// Repeats, and what a sweep varies.
class MeasureForm : public LabForm {
public:
    explicit MeasureForm(LabDocument& document);

private:
    void showFields();
    void addList(const QString& label, const QString& example, const QStringList& items,
                 const std::function<void(lab::Sweep&, const QStringList&)>& apply);
    void addDevice(const devices::Device& device, bool first);

    devices::Inventory m_inventory;
};

} // namespace clscope::ui
