#pragma once

#include "core/twin/signature.h"

namespace clscope::twin {

/// What the counters of a counting twin mean. core/instrument/pass_count.cl is the device's side of this.
///
/// Every work-item counts how often it enters each *block*, which is code that runs as a whole. What a block
/// does is known from the source. The work-items of some warps also fill the slots of *probes*.
///
/// The sums lie where other twins have their report: `shards` rows of 64-bit words, with one for each block.
/// A word after them is not zero if the twin has stopped any access or operation.
/// The log has `warpItems` columns for each sampled warp, and Setup::span is the number of those warps. An
/// event's place is its probe, and its value is a Note.
struct Counters {
    static constexpr std::uint32_t none = ~0U;
    static constexpr std::uint32_t shards = 64; ///< Groups take turns at the rows, so that fewer contend.

    struct Note {
        std::uint32_t value;
        /// Equal for work-items in the same round of every loop, and under the same calls. Zero if unused.
        std::uint32_t round;
    };

    struct Block {
        std::uint32_t parent = none; ///< The block that leads to it, within one function.
        std::uint32_t operations = 0;
        std::vector<std::uint32_t> calls; ///< The first block of each function that it calls.

        auto fields() { return std::tie(parent, operations, calls); }
    };

    /// The part of a block that is on one line.
    struct Share {
        std::uint32_t block = 0;
        std::uint32_t line = 0;
        bool runsLine = false; ///< The block's count can stand for the line's.
        std::uint32_t flops = 0;
        std::uint32_t doubleFlops = 0;
        std::uint32_t integers = 0;
        std::uint32_t weight = 0; ///< See LineWork.

        auto fields() { return std::tie(block, line, runsLine, flops, doubleFlops, integers, weight); }
    };

    struct Probe {
        enum class Kind : std::uint8_t {
            Access, ///< A note's value is an offset in bytes, with a multiple of 4,096 for the object.
            Branch, ///< It is an index into `arms`.
            Loop,   ///< It is all the work-item's rounds, and `round` is how often it came to the loop.
        };

        Kind kind = Kind::Access;
        std::uint32_t block = 0;
        std::uint32_t line = 0;
        std::uint32_t firstSlot = 0;
        std::uint32_t slotCount = 0;     ///< One for each of its first executions.
        std::vector<std::uint32_t> arms; ///< The block that each way leads to, or none.
        Space space = Space::Private;
        bool reads = false;
        bool writes = false;
        std::uint32_t bytes = 0; ///< Zero for a pixel, whose size comes with the launch.
        std::string object;
        int argument = -1;
        bool isAtomic = false;

        auto fields() {
            return std::tie(kind, block, line, firstSlot, slotCount, arms, space, reads, writes, bytes,
                            object, argument, isAtomic);
        }
    };

    /// Code that a timing twin times as a whole. See stretches.h.
    struct Stretch {
        std::uint32_t line = none;
        bool waitsForStores = false;

        auto fields() { return std::tie(line, waitsForStores); }
    };

    std::vector<Line> lines;
    std::vector<Block> blocks;
    std::vector<Share> shares;
    std::vector<Probe> probes;
    std::uint32_t slotCount = 1;    ///< The first holds the work-item's number in the launch.
    std::vector<Stretch> stretches; ///< Only a timing twin has these.

    auto fields() { return std::tie(lines, blocks, shares, probes, slotCount, stretches); }
};

} // namespace clscope::twin
