#pragma once

#include "core/session/record.h"

#include <string>
#include <tuple>
#include <vector>

namespace clscope::session {

/// A kernel by its name, or else a kernel or command buffer from before the skip, by its handle at that time.
struct Launched {
    std::string kernel;
    Word process = 0;
    Word address = 0;
    bool isCommandBuffer = false;

    auto operator<=>(const Launched&) const = default;
    auto fields() { return std::tie(kernel, process, address, isCommandBuffer); }
};

/// All launches of a skipped part, also those whose calls are kept. It comes before those calls.
struct SkippedLaunches {
    static constexpr Kind recordKind = Kind::SkippedLaunches;

    struct Count {
        Launched launched;
        Word times = 0;

        auto fields() { return std::tie(launched, times); }
    };

    std::vector<Count> counts;

    auto fields() { return std::tie(counts); }
};

} // namespace clscope::session
