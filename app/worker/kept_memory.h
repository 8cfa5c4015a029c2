#pragma once

#include "app/worker/device_memory.h"

#include <string>

namespace clscope::lab {

/// A buffer or an image that the debugger's replays write: what it held before the launch, and what it should
/// hold afterwards.
class KeptMemory {
public:
    /// It holds its first contents now.
    explicit KeptMemory(const DeviceMemory& memory);

    void expect(std::string bytes) { m_expected = std::move(bytes); }
    void restore() const { m_memory.copyIn(m_copy.get()); }
    /// After a part of the launch, a byte may also still be what it was.
    bool isAsExpected(bool afterPart);

private:
    const DeviceMemory& m_memory;
    Owned<cl_mem> m_copy;
    std::string m_before;
    std::string m_expected;
    std::string m_now; ///< Fresh memory would take longer to come by than the bytes do.
};

} // namespace clscope::lab
