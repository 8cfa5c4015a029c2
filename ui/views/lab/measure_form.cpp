#include "ui/views/lab/measure_form.h"

#include "ui/state/detected_devices.h"
#include "ui/state/text.h"

#include <QCheckBox>
#include <QLineEdit>

namespace clscope::ui {

using lab::Experiment;

MeasureForm::MeasureForm(LabDocument& document) : LabForm(document) {
    connect(&document, &LabDocument::opened, this, &MeasureForm::showFields);
    whenDevicesDetected(this, [this](const devices::Inventory& inventory) {
        m_inventory = inventory;
        showFields();
    });
}

void MeasureForm::showFields() {
    restart();
    addHeading("Timing");
    addRow("Repeats",
           countField([](Experiment& experiment) -> std::uint64_t& { return experiment.measure.repeat; }));
    addRow("Warm-ups",
           countField([](Experiment& experiment) -> std::uint64_t& { return experiment.measure.warmup; }));
    addRow("Timeout (s)",
           amountField([](Experiment& experiment) -> double& { return experiment.measure.timeout; },
                       "none; 30 in a sweep"));
    addHint(
        "Each launch runs once with the sanitizer's checks. Its repeats run without, on restored inputs.");

    const lab::Sweep& sweep = experiment().sweep;
    addHeading("Sweep");
    QStringList sizes;
    for (const std::string& size : sweep.local)
        sizes << qt(size);
    addList("Local sizes", "64 128 or 8,8 16,16", sizes, [](lab::Sweep& edited, const QStringList& items) {
        edited.local.clear();
        for (const QString& item : items)
            edited.local.push_back(item.toStdString());
    });
    QStringList defines;
    for (const auto& [name, values] : sweep.defines)
        defines << qt(name) + '=' + qt(values);
    addList("-D values", "TILE=8,16 UNROLL=1,4", defines, [](lab::Sweep& edited, const QStringList& items) {
        edited.defines.clear();
        for (const QString& item : items)
            lab::assign(edited.defines, item.section('=', 0, 0).toStdString(),
                        item.section('=', 1).toStdString());
    });
    for (bool first = true; const devices::Platform& platform : m_inventory.platforms)
        for (const devices::Device& device : platform.devices)
            addDevice(device, std::exchange(first, false));
    addRow("Timed step",
           countField([](Experiment& experiment) -> std::uint64_t& { return experiment.sweep.step; }));
    addDetail("0 is the last launch");
    addHint("Sweep tries every combination, and checks each one's output against the first's.");
}

void MeasureForm::addList(const QString& label, const QString& example, const QStringList& items,
                          const std::function<void(lab::Sweep&, const QStringList&)>& apply) {
    auto* field = new QLineEdit(items.join(' '));
    field->setPlaceholderText(example);
    field->setCursorPosition(0);
    connect(field, &QLineEdit::textEdited, this, [this, apply](const QString& text) {
        document().edit([&](Experiment& experiment) {
            apply(experiment.sweep, text.simplified().replace(", ", ",").split(' ', Qt::SkipEmptyParts));
        });
    });
    addRow(label, field);
}

void MeasureForm::addDevice(const devices::Device& device, bool first) {
    auto* box = new QCheckBox(qt(device.id + ' ' + device.name).replace('&', "&&"));
    box->setMinimumWidth(60);
    box->setToolTip(plainTooltip(qt(device.name)));
    box->setChecked(std::ranges::count(experiment().sweep.devices, device.id) > 0);
    connect(box, &QCheckBox::toggled, this, [this, id = device.id](bool checked) {
        document().edit([&](Experiment& experiment) {
            std::erase(experiment.sweep.devices, id);
            if (checked)
                experiment.sweep.devices.push_back(id);
        });
    });
    addRow(first ? "Devices" : "", box);
}

} // namespace clscope::ui
