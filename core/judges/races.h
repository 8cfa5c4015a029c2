#pragma once

#include "core/judges/copies.h"
#include "core/judges/sharing.h"

namespace clscope::judges {

/// Finds two work-items on the same bytes, one of them writing, with nothing to order them. It goes by the
/// barriers that each had passed and not by time, so a driver that runs them one by one shows the same races.
///
/// A first look at the accesses finds the contested words, and a second compares the accesses to those.
class RaceJudge {
public:
    RaceJudge(const Evidence& evidence, FaultList& faults);

    /// Judges local memory, and takes the first look at global memory.
    void addGroup(const Group& group, std::span<const CopySide> copies);
    /// Whether every group must also go to revisitGroup(), before conclude().
    bool needsSecondLook() const { return m_global.anyIsContested(); }
    void revisitGroup(const Group& group, std::span<const CopySide> copies);
    void conclude() { compareTouches(); }
    /// Whether there were too many contested accesses to compare them all.
    bool overflowed() const { return m_overflowed; }

private:
    /// One work-item's access to one word.
    struct Touch {
        std::uint64_t word = 0;
        Step step;
        std::uint32_t item = 0;
        std::uint32_t group = 0;
        std::uint32_t inGroup = 0;
        std::uint32_t barriers = 0; ///< That it had passed,
        std::uint32_t fences = 0;   ///< and of those the ones that order this memory.
        std::uint32_t subGroup = 0;
        std::uint32_t subGroupBarriers = 0;
        std::uint32_t position = 0; ///< In its stretch.
        std::uint32_t lastBarrier = twin::Place::none;
        std::uint8_t bytes = 0;
        bool isCopy = false;
    };
    struct Access {
        std::uint32_t bytes = 0;
        std::uint16_t lanes = 0;
        bool writes = false;
        bool isPlain = false;
    };
    struct Memory {
        twin::Space space = twin::Space::Private;
        std::uint64_t firstByte = 0; ///< In one range for all objects.
    };

    template <typename Visit>
    void forEachTouch(const Group& group, std::size_t from, std::size_t to, twin::Space space,
                      Visit visit) const;
    template <typename Visit>
    void forEachCopiedWord(std::span<const CopySide> copies, Visit visit) const;
    bool hasRoom();
    void collect(const Group& group, std::size_t from, std::size_t to, twin::Space space, Sharing& sharing);
    std::vector<const Touch*> touchesInOrder() const;
    void compareTouches();
    void compare(const Touch& one, const Touch& other);
    std::optional<std::uint8_t> traitsOfRace(const Touch& one, const Touch& other) const;
    std::uint8_t lockstepOf(const Touch& one, const Touch& other) const;

    const Evidence& m_evidence;
    FaultList& m_faults;
    std::vector<Access> m_accesses; ///< By place.
    std::vector<Memory> m_memory;   ///< By object.
    Sharing m_local, m_global;
    std::vector<Touch> m_touches;
    bool m_overflowed = false;
};

} // namespace clscope::judges
