#include "core/judges/choice.h"

#include "core/twin/launch.h"

#include <algorithm>
#include <set>
#include <unordered_set>

namespace clscope::judges {

Choice chooseGroups(std::span<const twin::GroupSummary> summaries, std::uint64_t groupItems,
                    std::uint64_t events) {
    // The first of each hash come first, and of those the ones that share memory with another group.
    std::vector<std::uint32_t> sharing, alone, repeated;
    std::unordered_set<std::uint64_t> hashes;
    Choice choice;
    std::uint64_t previous = 0;
    for (std::uint32_t group = 0; const twin::GroupSummary& summary : summaries) {
        const std::uint64_t hash = std::uint64_t{summary.hashHigh} << 32 | summary.hashLow;
        if ((group == 0 || hash != previous) && hashes.insert(hash).second)
            (summary.partner != 0 ? sharing : alone).push_back(group);
        else if (summary.partner != 0)
            repeated.push_back(group);
        choice.mostSteps = std::max(choice.mostSteps, summary.steps);
        previous = hash;
        ++group;
    }
    const std::uint64_t room =
        events / (groupItems * (std::uint64_t{choice.mostSteps} + twin::Event::rowsBesideSteps));
    std::set<std::uint32_t> chosen;
    bool allFit = true;
    for (const std::vector<std::uint32_t>* groups : {&sharing, &alone, &repeated}) {
        for (const std::uint32_t group : *groups) {
            allFit &= chosen.empty() || chosen.size() + 2 <= room;
            if (!allFit)
                break;
            chosen.insert(group);
            if (const std::uint32_t partner = summaries[group].partner; partner - 1 < summaries.size())
                chosen.insert(partner - 1);
        }
    }
    choice.groups.assign(chosen.begin(), chosen.end());
    // A summary names only one of a group's partners.
    choice.standsForAll =
        (allFit && sharing.empty() && repeated.empty()) || chosen.size() == summaries.size();
    return choice;
}

} // namespace clscope::judges
