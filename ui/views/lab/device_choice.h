#pragma once

#include "ui/views/lab/document.h"

#include <QComboBox>

namespace clscope::ui {

/// Shows and sets the experiment's device.
QComboBox* makeDeviceChoice(LabDocument& document);

} // namespace clscope::ui
