#include "core/lab/tuning/device_turns.h"

namespace clscope::lab {

void DeviceTurns::Turn::change(DeviceUse use) {
    if (use == m_use)
        return;
    DeviceTurns& turns = m_turns;
    std::unique_lock lock(turns.m_mutex);
    if (m_use == DeviceUse::Shared)
        --turns.m_sharing;
    else if (m_use == DeviceUse::Alone)
        turns.m_alone = false;
    turns.m_changed.notify_all();

    m_use = use;
    if (use == DeviceUse::Shared) {
        turns.m_changed.wait(lock, [&] { return !turns.m_alone && turns.m_waitingToBeAlone == 0; });
        ++turns.m_sharing;
    } else if (use == DeviceUse::Alone) {
        ++turns.m_waitingToBeAlone;
        turns.m_changed.wait(lock, [&] { return !turns.m_alone && turns.m_sharing == 0; });
        --turns.m_waitingToBeAlone;
        turns.m_alone = true;
    }
}

} // namespace clscope::lab
