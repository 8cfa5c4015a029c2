#pragma once

#include "core/debug/debugger.h"
#include "core/debug/uses.h"
#include "core/debug/values.h"

#include <optional>
#include <string>
#include <vector>

/// Who wrote a value in memory: a work-item, the host, or a copy. Each function throws Error or lab::Failure.
namespace clscope::debug {

/// Some bytes of a memory object at some moment. An image counts as tightly packed.
struct Cell {
    model::ObjectId object;
    Bytes bytes;
    model::Moment moment;
};

/// Under a name such as "grid[3, 4].x". It is unset if the session does not hold it.
Value valueOf(const Subject& subject, const Cell& cell);
/// The same for bytes that are at hand.
Value valueOf(const std::string& name, const model::Interpretation& shown, std::string_view memory,
              Bytes bytes);
/// Reads "3,4".
std::vector<std::uint64_t> indicesIn(const std::string& text);
/// The cell of an element, whose indices are as in NumPy, or one index through the whole array. A vector's
/// component may be one more index. `field` may be empty.
Cell cellOf(const Subject& subject, model::ObjectId object, model::Moment moment,
            const std::vector<std::uint64_t>& indices, std::string_view field);

struct Writer {
    enum class Kind : std::uint8_t {
        WorkItem,
        Host,
        Copy,
        Source, ///< It is a constant of the kernel's source.
        Nothing,
        Unknown
    };

    Kind kind = Kind::Unknown;
    std::string note;        ///< A sentence on why it is not known, or on what else wrote there.
    model::CommandId launch; ///< Of a work-item. If it is not known, the launch whose inputs would tell.
    SharedTrace trace;       ///< With the store in its window.
    Use store;
    std::vector<Triple> others; ///< Some of the work-items that also wrote it, with nothing to order them.
    std::uint64_t otherCount = 0;
    model::CallId call;
    std::optional<Cell> source; ///< Of a copy. With a launch that is not known, the cell as that left it.
    Verdict verdict = Verdict::Identical;
};

Writer writerOf(Debugger& debugger, const Cell& cell);
/// For a use that isLoad().
Writer writerOf(Debugger& debugger, model::CommandId launch, const Trace& trace, const Use& load);
/// The work-item of a launch that stored last to a byte of one of its memories, if any did.
std::optional<Writer> writerIn(Replay& replay, std::size_t memory, Bytes bytes);

/// The cell that a work-item's store went to, if the launch left there what it had found.
std::optional<Cell> unchangedCellOf(const model::Model& model, const KeptLaunch& launch,
                                    const Writer& writer);
/// The cell as it was after the last command that gave it another value, or at the earliest moment that is
/// known.
Cell lastChangeOf(const model::Model& model, Cell cell);

/// What a load gave. For an asynchronous copy, it has the name of the element that was copied.
Value loadedValueOf(const Trace& trace, const Use& load);

} // namespace clscope::debug
