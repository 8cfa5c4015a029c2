#pragma once

#include <array>
#include <cstdint>
#include <string_view>

/// What a twin takes besides the kernel's arguments, and what it gives back. Each layout is stated here
/// alone: core/instrument/constants.cpp hands it to the device's code.
namespace clscope::twin {

/// A run of bits in a 64-bit word.
struct Bits {
    unsigned first;
    unsigned count;

    constexpr std::uint64_t largest() const { return (std::uint64_t{1} << count) - 1; }
    constexpr std::uint64_t in(std::uint64_t word) const { return word >> first & largest(); }
    constexpr std::uint64_t holding(std::uint64_t value) const { return (value & largest()) << first; }
};

/// The log is a table of these, with a column for each inspected work-item. Row 0 has the work-item's
/// summary, the next rows have its first events, and the last row takes what does not fit.
struct Event {
    static constexpr Bits place{0, 18}, object{18, 10}, offset{28, 34};
    static constexpr Bits isUnwritten{62, 1}; ///< A read found nothing in the map of written memory.
    /// A fault has its kind in place of the offset, and its offset or operand as its value.
    static constexpr Bits kind{28, 4}, isFault{63, 1};
    /// The head of a summary has the first two, and its value has the rest.
    static constexpr Bits serial{0, 32}, steps{32, 32}, item{0, 32}, inGroup{32, 16}, groupItems{48, 16};
    static constexpr std::uint32_t rowsBesideSteps = 2;

    std::uint64_t head;
    std::uint64_t value;

    bool operator==(const Event&) const = default;
};

enum Fence : std::uint8_t { LocalFence = 1, GlobalFence = 2 };

/// One argument of type uint8. Groups are laid end to end and measured in work-items. Those that lie wholly
/// in the first `edge`, the last `edge` or the `span` from `from` get columns, in that order.
struct Setup {
    static constexpr std::array<std::string_view, 8> names{"FROM", "SPAN",   "EDGE",   "COLUMNS",
                                                           "ROWS", "SERIAL", "REPORT", "MODE"};
    enum Mode : std::uint32_t {
        /// It runs on copies, beside the program's launch, so it must not print or write anywhere else.
        Beside = 1,
        /// The log is followed by a `uint` for each group: its first column plus one, or zero.
        ListsGroups = 2,
        ReadsOwners = 4, ///< The second run of a summarizing twin.
    };

    std::uint32_t from = 0;
    std::uint32_t span = 0;
    std::uint32_t edge = 0;
    std::uint32_t columns = 0;
    std::uint32_t rows = 0;
    std::uint32_t serial = 0; ///< Tells this launch's summaries from what the log held before.
    std::uint32_t report = 0; ///< Where the Report lies in the state, in bytes.
    std::uint32_t mode = 0;

    std::uint64_t events() const { return std::uint64_t{columns} * rows; }
};

/// The `ulong` that comes with each pointer, image buffer and sampler that the kernel uses. A pointer to
/// global or constant memory also gets a *map*, as long as the device's limit on arguments has room.
struct Extent {
    static constexpr Bits bytes{0, 38}; ///< All ones if that is not known. For an image, pixels.
    /// Its accesses go into the log, since the launch may write its memory or must not read it.
    static constexpr Bits isLogged{38, 1};
    /// The map has a byte for each four of the buffer, which is zero until they are written.
    static constexpr Bits isMapped{39, 1};
    /// The pointer lies inside an SVM allocation, whose start is given in place of the map.
    static constexpr Bits isInterior{40, 1};
    static constexpr Bits origin{41, 23}; ///< Of a sub-buffer in its parent, in `originUnit`.
    static constexpr std::uint64_t originUnit = 128;
    /// For a sampler.
    static constexpr Bits isUnclamped{0, 1}, isNormalized{1, 1};
};

/// The state is a buffer that starts as zeros. Bad reads go to its first part, bad writes to its second, and
/// reports lie behind those.
inline constexpr std::uint32_t spareBytes = 64 << 10, firstReport = 2 * spareBytes;

/// Sessions store these: add at the end.
enum class FaultKind : std::uint8_t {
    OutOfBounds = 1,
    Misaligned,
    Unwritten,
    Race,
    Divergence,
    Undefined,
    OutsideImage,
    SameValue, ///< A race of two stores that agree.
    MadeNan,   ///< From operands that were not NaN. It is no mistake by itself,
    MadeInf,   ///< and nor is an infinity from finite operands.
    UnequalArguments,
    NeverAwaited,
    WriteOnlyRead,
    Overflow,     ///< Of signed arithmetic, or of a floating value that becomes an integer.
    Underaligned, ///< A local argument is used as a wider type than its own.
    // The layer finds these without a probe.
    IdleDimension,    ///< The launch has it, and the kernel never asks about it.
    MissingDimension, ///< The other way round.
};
inline constexpr FaultKind lastProbedFault = FaultKind::Underaligned;
static_assert(static_cast<std::uint64_t>(lastProbedFault) <= Event::kind.largest());

/// An Overflow has its operands' bits as its value, the right one in the upper half. Operands of 64 bits are
/// two faults, which have these in the place of an object.
inline constexpr std::uint32_t leftOperand = 0, rightOperand = 1;

constexpr bool isMistake(FaultKind kind) {
    return kind != FaultKind::SameValue && kind != FaultKind::MadeNan && kind != FaultKind::MadeInf &&
           kind != FaultKind::MissingDimension;
}

/// The value of an OutsideImage fault has each coordinate, plus half of this range.
inline constexpr std::array<Bits, 3> pixelBits{{{0, 20}, {20, 20}, {40, 20}}};

/// One kind of fault, at one place, on one object. Each word but the key keeps its maximum, so work-items are
/// stored inverted in the upper half and the first one wins without a lock.
struct ReportedFault {
    std::uint64_t key;      ///< The place, object and kind, as in an Event.
    std::uint64_t low;      ///< The inverted work-item and lower half of the value.
    std::uint64_t high;     ///< The same for its upper half.
    std::uint64_t furthest; ///< The greatest value of all.
};

/// What every work-item adds to as it ends: its first fault, and if it is inspected the arguments that it
/// used.
struct Report {
    enum Flag : std::uint32_t {
        Full = 1,
        StrayPointer = 2, ///< A pointer to global memory belonged to no argument.
        StrayWrite = 4,   ///< Beside the launch, a write through such a pointer was left out.
    };

    std::uint32_t flags;
    std::uint32_t read; ///< A bit for each of the first 32 parameters.
    std::uint32_t written;
    std::array<std::uint32_t, 5> unused;
    std::array<ReportedFault, 63> faults;
};
static_assert(sizeof(Report) == 2048);

} // namespace clscope::twin
