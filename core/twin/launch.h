#pragma once

#include <array>
#include <cstdint>

/// What a twin takes besides the original's arguments, and what it gives back. The device's side of this is
/// core/instrument/runtime.cl.
///
/// Every work-item checks bounds, alignment and arithmetic, and keeps its first fault until it ends. The
/// groups of a sample are also *inspected*: they report every fault, and note their accesses in a hash table
/// of cells, which finds races, divergence and unwritten local memory.
///
/// The added arguments are:
///   - the state, a buffer that holds a zeroed Report, the zeroed cells, and a word an inspected work-item;
///   - the members of Sample, in their order;
///   - for each pointer or sampler parameter, two `ulong`: its size in bytes and its traits;
///   - after those of a global or constant pointer, a buffer or null: the map of its written words.
namespace clscope::twin {

/// Which groups are inspected for races, divergence and unwritten memory.
enum class Groups : std::uint8_t { None, Sample, All };

/// The inspected groups of one launch. Groups are laid end to end, and measured in work-items.
struct Sample {
    std::uint64_t from = 0; ///< Those that begin in the `span` work-items from here.
    std::uint32_t span = 0;
    std::uint32_t edge = 0;     ///< And those that reach into the first or last so many.
    std::uint32_t cellMask = 0; ///< The number of cells, which is a power of two, less one.
    std::uint32_t fuel = 0;     ///< Accesses that a work-item notes in each of the kernel's outer loops.
};

inline constexpr std::uint32_t largestGroup = 8192;
inline constexpr std::uint32_t mostInspected = 1 << 26; ///< Work-items of one launch.
inline constexpr std::uint64_t cellBytes = 32;

/// The low byte of a parameter's traits. The rest is where the argument begins in its map.
enum Trait : std::uint8_t {
    Mapped = 1,     ///< It has a map, with a byte for each four, which is zero until they are written.
    Contended = 2,  ///< The launch may write it, through this argument or another.
    Unclamped = 4,  ///< A sampler with CL_ADDRESS_NONE.
    Normalized = 8, ///< A sampler with normalized coordinates.
    Interior = 16,  ///< It has no map, and the rest is how many bytes into its allocation it points.
};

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
};

/// One kind of fault, at one site, on one object. Each word but the key keeps its maximum, so work-items are
/// stored inverted in the upper half and the first one wins without a lock.
struct Slot {
    std::uint64_t key;   ///< From the lowest bit: the site (16), kind (4), object (12) and other site (16).
    std::uint64_t low;   ///< The inverted work-item and lower half of the value.
    std::uint64_t high;  ///< The same for its upper half.
    std::uint64_t extra; ///< The greatest value of all. For a race, the work-item and the other one.
};

/// The upper half of a race's value. The lower half is the offset.
enum RaceTrait : std::uint8_t { AcrossGroups = 1, AcrossBarrier = 2 };

struct Report {
    enum Flag : std::uint32_t {
        OutOfFuel = 1,  ///< Some accesses of inspected groups went unnoted.
        OutOfCells = 2, ///< The same, because the table was full.
        OutOfSlots = 4,
        StrayPointer = 8, ///< A pointer to global memory belonged to no argument.
    };

    std::uint32_t flags;
    std::array<std::uint32_t, 2> read; ///< A bit for each parameter that an inspected group read through.
    std::array<std::uint32_t, 2> written;
    std::array<std::uint32_t, 59> unused; ///< Keeps the cells aligned.
    std::array<Slot, 128> faults;
};
static_assert(sizeof(Report) == 4352);

} // namespace clscope::twin
