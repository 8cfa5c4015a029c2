#include "core/instrument/words.h"

namespace clscope::instrument {

std::vector<std::uint32_t> wordsReachedBy(Draft& draft, const MemoryEvent& event) {
    const twin::Site& site = draft.sites.site(event.site);
    const std::uint16_t lanes = draft.sites.probe(event.site).lanes;
    std::vector<std::uint32_t> offsets;
    std::uint32_t last = 0;
    for (std::uint32_t at = 0; at < site.bytes; ++at) {
        if (!(lanes >> std::uint64_t{at} * 16 / site.bytes & 1))
            continue;
        if (offsets.empty() || at / 4 != offsets.back() / 4)
            offsets.push_back(at);
        last = at;
    }
    if (site.alignment < std::min(site.bytes, 4U) && last != offsets.back()) // It may straddle one more.
        offsets.push_back(last);
    return offsets;
}

bool mayReachArgument(const Draft& draft, const Access& access) {
    const twin::Space space = draft.origins.spaceReachedBy(access);
    return space != twin::Space::Private && space != twin::Space::Local &&
           std::ranges::any_of(draft.origins.of(access), [](const VarDecl* origin) {
               return !origin || isa<clang::ParmVarDecl>(origin);
           });
}

} // namespace clscope::instrument
