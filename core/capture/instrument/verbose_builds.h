#pragma once

#include "core/capture/instrument/launch_setting.h"
#include "core/twin/profile.h"

/// NVIDIA's compiler tells a kernel's registers, and which line each instruction is from, if it is asked to.
/// The program's own build must stay as it is, so its source is built once more.
namespace clscope::capture {

/// What is known of a launch's kernel. It is empty on other devices, and for a linked program.
class GeneratedCode {
public:
    explicit GeneratedCode(const LaunchSetting& setting);

    void addTo(twin::Profile& profile) const;

private:
    struct Built;

    std::string m_kernel;
    twin::Generated m_known;
    std::shared_ptr<const Built> m_built;
};

} // namespace clscope::capture
