#pragma once

#include "core/capture/instrument/launch_setting.h"

namespace clscope::capture {

/// Copies of all the memory that a launch may write, on which a kernel can run without the program noticing.
/// Arguments that overlap do so in the copies too.
class Copies {
public:
    Copies(LaunchSetting& setting, const twin::Twin& twin) : m_setting(setting), m_twin(twin) {}

    /// Makes room for them. Nothing has been enqueued if this fails.
    Problem allocate();
    /// Adds the commands that give them the contents of the originals, or of other copies of those.
    bool fill(SideCommands& side, const Copies* others = nullptr) const;

    /// The launch's arguments, with the copies in their places.
    const std::vector<ArgumentValue>& values() const { return m_values; }
    std::vector<ArgumentExtent> moved(std::vector<ArgumentExtent> extents) const;

private:
    /// A run of one buffer or SVM allocation, or an image.
    struct Part {
        const Tracked* root = nullptr;
        Word begin = ~Word{0};
        Word end = 0;
        Word copy = 0;
    };

    Problem refusal() const;
    bool allocate(Part& part);
    bool substitute(std::size_t index, const Part& part);

    LaunchSetting& m_setting;
    const twin::Twin& m_twin;
    std::vector<Part> m_parts;
    std::vector<ArgumentValue> m_values;
    std::vector<Owned<cl_mem>> m_owned;
};

} // namespace clscope::capture
