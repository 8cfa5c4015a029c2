#pragma once

#include "core/judges/copies.h"

namespace clscope::judges {

/// Finds reads of local and private memory that nothing has written.
class UnwrittenJudge {
public:
    UnwrittenJudge(const Evidence& evidence, FaultList& faults);

    void addGroup(const Group& group, std::span<const CopySide> copies);

private:
    /// For each byte, the work-item that first stored there, plus `firstStorer`.
    using Marks = std::vector<std::uint16_t>;
    static constexpr std::uint16_t unwritten = 0, updated = 1, spoilt = 2, copied = 3, firstStorer = 4;

    struct Read {
        const Step* step;
        const WorkItem* item;
    };

    bool follows(const Step& step, twin::Space space) const { return m_spaces[step.object] == space; }
    /// Calls `visit(mark, byte)` for each byte of an access.
    template <typename Visit>
    void forEachMark(const Step& step, Visit visit);
    /// Marks what an access writes, and gives whether it reads what is unwritten.
    bool make(const Step& step, const WorkItem& item);
    std::optional<std::uint64_t> firstMissing(const Step& step, std::uint16_t ignored);
    void report(const Read& read, std::uint64_t offset);
    void judgePrivate(const WorkItem& item);
    void judgeLocal(const Group& group, std::span<const CopySide> copies);

    const Evidence& m_evidence;
    FaultList& m_faults;
    std::vector<std::optional<twin::Space>> m_spaces; ///< Of each object that starts unwritten.
    std::vector<Marks> m_marks;                       ///< By object.
    std::vector<std::optional<Read>>
        m_spoilers; ///< By object, the first atomic that has left a mark `spoilt`.
    std::vector<Read>
        m_doubtful; ///< The reads of local memory that the stores of their stretch may yet excuse.
};

} // namespace clscope::judges
