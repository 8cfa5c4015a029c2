#pragma once

#include "core/capture/sanitizer/host_regions.h"
#include "core/capture/thread_log.h"

#include <mutex>

namespace clscope::capture {

/// The host memory through which the program could change one memory object, and what it last held. No method
/// calls the driver.
class HostView : public std::enable_shared_from_this<HostView> {
public:
    HostView() = default;
    HostView(const HostView&) = delete;
    HostView& operator=(const HostView&) = delete;
    ~HostView();

    /// The views whose memory overlaps the region.
    static std::vector<std::shared_ptr<HostView>> overlapping(const api::Region& region);
    /// These two span a command that may change any view. Each is watched again from its own next command.
    static void beginChangeOfAll();
    static void endChangeOfAll();

    /// For CL_MEM_USE_HOST_PTR.
    void placeOverHostPointer(const api::Region& memory);
    api::Region memory();
    /// Whether there is time left to hash so many bytes. If not, that is a gap.
    static bool affords(Word bytes);
    /// From now on the memory may change for reasons that can't be followed.
    void giveUp();

    /// These two span a command that may change the memory.
    void beginChange();
    void endChange();

    void noteMap(const api::Region& mapped, bool forWriting);
    /// `staysTheObjects` says whether the driver keeps the pointer's memory for the object.
    void noteUnmap(Word pointer, Word token, bool staysTheObjects);

    /// What to report if the memory has changed. For a host pointer, only the object's bytes in `used` count.
    /// A violation that is not the unmap's has no command yet.
    std::optional<session::Violation> compare(const api::Region& used);

private:
    struct Mapping {
        api::Region region;
        bool forWriting = false;
    };

    void place(const api::Region& memory);
    void remember();
    std::optional<std::vector<Word>> hashPieces() const;
    Word pieceBytes() const;

    std::mutex m_mutex;
    api::Region m_memory;
    std::optional<ByAddress<std::weak_ptr<HostView>>::Map::iterator> m_entry;
    bool m_isHostPointer = false;
    bool m_givenUp = false;
    int m_changes = 0;
    Word m_changesOfAll = 0; ///< That had begun when it was hashed.
    std::multimap<Word, Mapping> m_mappings;
    api::Region m_unmapped;     ///< Where a change is blamed on the latest unmap,
    Word m_unmap = 0;           ///< which has this token.
    std::vector<Word> m_hashes; ///< Empty while the contents are not known.
};

} // namespace clscope::capture
