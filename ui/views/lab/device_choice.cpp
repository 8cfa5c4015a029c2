#include "ui/views/lab/device_choice.h"

#include "core/base/error.h"
#include "ui/state/detected_devices.h"
#include "ui/state/text.h"

namespace clscope::ui {

QComboBox* makeDeviceChoice(LabDocument& document) {
    auto* choice = new QComboBox;
    choice->setObjectName("device");
    choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    choice->setMinimumContentsLength(16);
    choice->setPlaceholderText("Looking for devices…");
    whenDevicesDetected(choice, [choice, &document](const devices::Inventory& inventory) {
        choice->setPlaceholderText("No such device");
        for (const devices::Platform& platform : inventory.platforms)
            for (const devices::Device& device : platform.devices)
                choice->addItem(qt(device.name), qt(device.id));
        const auto showChosen = [choice, &document, inventory] {
            try {
                choice->setCurrentIndex(
                    choice->findData(qt(devices::choose(inventory, document.experiment().device).id)));
            } catch (const Error&) {
                // No device matches. The error is shown when the experiment is run.
                choice->setCurrentIndex(-1);
            }
        };
        QObject::connect(&document, &LabDocument::restructured, choice, showChosen);
        showChosen();
    });
    QObject::connect(choice, &QComboBox::activated, &document, [choice, &document] {
        document.edit([&](lab::Experiment& experiment) {
            experiment.device = choice->currentData().toString().toStdString();
        });
    });
    return choice;
}

} // namespace clscope::ui
