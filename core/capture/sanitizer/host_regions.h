#pragma once

#include "core/capture/invocation.h"

#include <map>

/// The program's own memory that a command uses. A region's offset is its address.
namespace clscope::capture {

/// Whether that end of a transfer is a pointer which may be to host memory.
bool isHostEnd(const Invocation& call, const api::TransferEnd& end);
api::Region hostRegionOf(const Invocation& call, const api::TransferEnd& end);
/// What a map that succeeded has given to the host.
api::Region mappedRegionOf(const Invocation& map);
/// The pointer that an unmap takes back.
Word unmappedPointerOf(const Invocation& unmap);

/// None when some of it is no longer mapped.
std::optional<Word> hashOf(const api::Region& region);

/// Whether the program may learn from the call that commands have ended.
bool mayRevealAnEnd(const Invocation& call);

/// Values by ranges of addresses, which may overlap.
template <typename Value>
class ByAddress {
public:
    struct Entry {
        Word end;
        Value value;
    };
    using Map = std::multimap<Word, Entry>;

    Map entries;

    typename Map::iterator add(const api::Region& region, Value value) {
        m_longest = std::max(entries.empty() ? 0 : m_longest, region.end() - region.offset);
        return entries.emplace(region.offset, Entry{region.end(), std::move(value)});
    }
    /// The first that overlaps the region, or the end.
    typename Map::iterator find(const api::Region& region) {
        return find(region, entries.upper_bound(region.offset - std::min(region.offset, m_longest)));
    }
    /// The same, from `entry` on.
    typename Map::iterator find(const api::Region& region, typename Map::iterator entry) {
        for (; entry != entries.end() && entry->first < region.end(); ++entry)
            if (entry->second.end > region.offset)
                return entry;
        return entries.end();
    }

private:
    Word m_longest = 0;
};

} // namespace clscope::capture
