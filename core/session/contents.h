#pragma once

#include "core/session/record.h"

#include <array>
#include <string>
#include <tuple>

/// What --contents records. docs/reference/data.md says how it is measured.
namespace clscope::session {

/// Of some bytes of a memory object. A struct may have values of several scalar types, and is then filed
/// under the narrowest.
struct Statistics {
    static constexpr Word none = ~Word{0};

    Word hash = 0; ///< It depends on the bytes alone, and not on the device or the type.
    Word finite = 0;
    Word nans = 0;
    Word infinities = 0;
    Word zeros = 0;
    // Places, counted in scalars from the first byte.
    Word firstNan = none;
    Word lastNan = 0;
    Word firstInfinity = none;
    // Of the finite values.
    double low = 0;
    double high = 0;
    double mean = 0;

    auto fields() {
        return std::tie(hash, finite, nans, infinities, zeros, firstNan, lastNan, firstInfinity, low, high,
                        mean);
    }
};

/// Words from evenly spaced places.
using Sample = std::array<Word, 32>;

/// What the least and the greatest value have over `low` and `high`, since doubles round large integers.
struct RangeRests {
    std::int64_t low = 0;
    std::int64_t high = 0;

    auto fields() { return std::tie(low, high); }
};

/// The words of a Contents record. A Sample may follow them, and then RangeRests.
struct ContentsRecord {
    enum Flag : Word {
        IsInput = 1,   ///< It was taken before the command.
        IsUnknown = 2, ///< It could not be taken, or another command may have been writing meanwhile.
        IsPart = 4,    ///< It covers only what a transfer wrote.
        IsRepeat = 8, ///< An input that has not changed since an earlier record, which may have been skipped.
        HasRests = 16,
    };

    Word token = 0;
    Word step = 0; ///< The launch's place in a command buffer, from 1.
    Word address = 0;
    Word argument = 0; ///< Plus one; zero for a transfer.
    Word flags = 0;
    Word offset = 0;
    Word size = 0;
    Word scalar = 0; ///< An api::Scalar plus one; zero when only the hash was taken.
    Statistics statistics;

    auto fields() {
        return std::tie(token, step, address, argument, flags, offset, size, scalar, statistics);
    }
};

/// A ContentBytes record: one piece of the bytes that have this hash.
struct ContentPiece {
    Word hash = 0;
    Word offset = 0;
    Word blob = 0;
    Word size = 0;

    auto fields() { return std::tie(hash, offset, blob, size); }
};

/// The launch that --capture-launch names. It is written during that launch's call.
struct ChosenLaunch {
    static constexpr Kind recordKind = Kind::ChosenLaunch;

    Word token = 0;
    Word step = 0;
    Word number = 0;
    std::string refusal; ///< Why its memory is not kept.

    auto fields() { return std::tie(token, step, number, refusal); }
};

/// Format 2.0 had these in the place of ProgramFacts.
enum class ProgramPart : std::uint8_t { ParameterType, Include };

} // namespace clscope::session
