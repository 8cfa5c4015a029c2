#pragma once

#include "core/capture/connection.h"
#include "core/capture/invocation.h"

#include <bit>
#include <map>
#include <mutex>

namespace clscope::capture {

/// Which launches of a program's kernels are counted: of each size the 1st, 4th, 16th and so on, which shows
/// whether the work changes with the data. A kernel of ever new sizes would always be counted, so past the
/// first few a size must be far larger than those before it.
///
/// Launches of a skipped part are not shown to it. Under --max-size any part may be skipped later, so it
/// starts again several times within what is kept.
class CountSchedule {
public:
    using Kernel = std::pair<cl_device_id, std::string>;

    /// Call it once for each launch. `shape` stands for its global and local size.
    bool isDue(const Kernel& kernel, Word shape, Word items) {
        constexpr std::size_t freeShapes = 8;
        const std::lock_guard lock(m_mutex);
        if (const Word eighths = shared->eighthsOfCap; std::exchange(m_eighthsOfCap, eighths) != eighths)
            m_kernels.clear();
        auto& [launches, mostItems] = m_kernels[kernel];
        if (!launches.contains(shape) && launches.size() >= freeShapes && items / 2 < mostItems)
            return false;
        mostItems = std::max(mostItems, items);
        const Word number = ++launches[shape];
        return std::has_single_bit(number) && std::countr_zero(number) % 2 == 0;
    }

private:
    struct History {
        std::map<Word, Word> launches; ///< By shape.
        Word mostItems = 0;
    };

    std::mutex m_mutex;
    std::map<Kernel, History> m_kernels;
    Word m_eighthsOfCap = 0;
};

} // namespace clscope::capture
