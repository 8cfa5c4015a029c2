#pragma once

#include "core/capture/owned.h"
#include "core/capture/sanitizer/zones.h"

#include <mutex>

/// On a GPU, reading the guards of every buffer after every launch costs many times what a short launch does.
/// There a kernel of the layer's compares them all in one go. It also mends them, so that each launch answers
/// for its own damage alone.
namespace clscope::capture {

/// The part of a context that has that kernel.
class GuardScanner {
public:
    explicit GuardScanner(cl_context context) : m_context(context) {}

    /// Counts a launch, and says whether there is a kernel. It is built once that is likely to pay.
    bool isReadyOn(cl_device_id device);
    /// Adds the scan of these guards, which must lie in buffers, and sets each one's Zone::scanned.
    bool scan(SideCommands& side, std::span<Zone* const> zones);

private:
    bool launch(SideCommands& side, std::span<Zone* const> zones, const ResultPlace& results, Word& offset);

    const cl_context m_context;
    std::atomic<Word> m_launches = 0;
    std::atomic<bool> m_isReady = false;
    std::size_t m_group = 0;
    OwnKernel m_own;
    Owned<cl_mem> m_pattern;
    std::mutex m_mutex; ///< For `m_idle`. The driver is never called under it.
    std::vector<Owned<cl_kernel>> m_idle;
};

/// What a scan has found in a zone.
std::optional<Damage> scannedDamage(const Zone& zone);

} // namespace clscope::capture
