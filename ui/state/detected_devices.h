#pragma once

#include "core/devices/devices.h"

#include <QObject>

#include <functional>

namespace clscope::ui {

/// Calls `receive` once the machine's devices are known, unless `context` has gone by then.
/// They are found once, by a child process, so that no driver is ever loaded into the window.
void whenDevicesDetected(QObject* context, std::function<void(const devices::Inventory&)> receive);

} // namespace clscope::ui
