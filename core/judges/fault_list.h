#pragma once

#include "core/judges/evidence.h"
#include "core/twin/faults.h"

#include <map>

namespace clscope::judges {

/// The faults of one launch. Of each kind at each place it keeps the first work-item's.
class FaultList {
public:
    /// A twin::Fault by the numbers of its places and its object.
    struct Entry {
        twin::FaultKind kind{};
        std::uint32_t place = 0;
        std::uint32_t otherPlace = twin::Place::none;
        std::uint32_t object = twin::unknownObject;
        std::uint64_t item = 0;
        std::uint64_t otherItem = 0;
        std::int64_t value = 0;
        std::uint8_t raceTraits = 0;
        std::uint64_t stretch = 0;
    };

    void add(const Entry& entry, std::uint64_t furthest = 0);
    /// Those that the work-items have reported themselves.
    void add(const twin::Report& report);

    bool has(std::initializer_list<twin::FaultKind> kinds) const;
    /// In the order of the source.
    std::vector<twin::Fault> describe(const Evidence& evidence) const;

private:
    struct Kept {
        Entry first;
        std::uint64_t furthest = 0;
    };

    std::map<std::tuple<std::uint32_t, std::uint32_t, twin::FaultKind, std::uint32_t, std::uint8_t>, Kept>
        m_faults;
};

/// The fault that a report's key or a log's event stands for.
FaultList::Entry faultOf(std::uint64_t head, std::uint64_t item, std::uint64_t value);

} // namespace clscope::judges
