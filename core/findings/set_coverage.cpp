#include "core/findings/set_coverage.h"

#include "core/base/words.h"

#include <fmt/core.h>

namespace clscope::findings {

std::vector<Gap> gapsOf(const model::SessionSet& set) {
    std::vector<Gap> gaps;
    if (!set.mixture.empty())
        gaps.push_back({"ranks-of-several-jobs", 1, set.mixture});
    if (!set.doubt.empty())
        gaps.push_back({"ranks-apart", 1, set.doubt});

    Gap missing{"ranks-missing", 0};
    std::vector<std::string> holes;
    std::int64_t next = 0;
    const auto skipTo = [&](std::int64_t rank) {
        if (rank > next) {
            holes.push_back(rank == next + 1 ? std::to_string(next) : fmt::format("{}-{}", next, rank - 1));
            missing.count += rank - next;
        }
        next = rank + 1;
    };
    for (const model::Member& member : set.members)
        skipTo(member.rank.value_or(0));
    skipTo(set.jobSize.value_or(0));
    missing.message = fmt::format("No session was given for rank {}.", joined(holes));
    if (missing.count > 0)
        gaps.push_back(std::move(missing));
    return gaps;
}

} // namespace clscope::findings
