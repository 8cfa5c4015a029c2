#pragma once

#include "core/devices/devices.h"
#include "ui/views/lab/form.h"

namespace clscope::ui {

/// How often launches are timed, and the baseline that their times are held against.
class TimingForm : public LabForm {
public:
    explicit TimingForm(LabDocument& document);

private:
    void showFields();
};

/// What a sweep varies, and how much of that it tries.
class TuneForm : public LabForm {
public:
    explicit TuneForm(LabDocument& document);

    /// Fills an empty sweep with values around those of the -D options, or else with local sizes.
    void suggestValues();
    /// Adds what was typed under "-D values" to the sweep, unless it is malformed.
    void takeNewDefines();

private:
    std::vector<std::string> defineNames() const;
    void showFields();
    void addDefine(const std::string& name);
    void vary(lab::Experiment& experiment, const std::string& name, const std::string& values) const;
    void addNewDefines();
    void addLists();
    void addSearch();
    void addDevices();

    devices::Inventory m_inventory;
    QLineEdit* m_newDefines = nullptr;
    std::vector<std::string> m_shownNames;
};

} // namespace clscope::ui
