#pragma once

#include "core/lab/runner.h"

#include <condition_variable>
#include <mutex>

namespace clscope::lab {

/// Lets several runners share a device, but gives it to one alone while that one takes times. A runner that
/// waits to be alone goes before those that want to share, which std::shared_mutex does not promise.
class DeviceTurns {
public:
    /// One runner's hold on the device, which it gives up when it goes.
    class Turn {
    public:
        explicit Turn(DeviceTurns& turns) : m_turns(turns) {}
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;
        ~Turn() { change(DeviceUse::None); }

        /// Gives up the present use, and waits for the new one.
        void change(DeviceUse use);

    private:
        DeviceTurns& m_turns;
        DeviceUse m_use = DeviceUse::None;
    };

private:
    std::mutex m_mutex;
    std::condition_variable m_changed;
    int m_sharing = 0;
    int m_waitingToBeAlone = 0;
    bool m_alone = false;
};

} // namespace clscope::lab
