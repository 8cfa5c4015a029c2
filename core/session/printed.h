#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace clscope::session {

/// What the program printed. Of a long output it is the beginning and the end.
struct Printed {
    static constexpr std::size_t mostBytes = 1 << 20;

    struct Piece {
        bool toStandardError = false;
        std::string text;
        std::uint64_t omittedBefore = 0; ///< Bytes that were left out in front of it.

        bool operator==(const Piece&) const = default;
        auto fields() { return std::tie(toStandardError, text, omittedBefore); }
    };

    std::vector<Piece> pieces;

    /// It may grow to twice `mostBytes`, so that the middle is dropped only now and then.
    void append(std::string_view text, bool toStandardError);
    /// Drops as much of the middle as it takes to fit `mostBytes`.
    void shorten();
    std::size_t bytes() const;
    /// All of it, with a line in the place of what was left out.
    std::string text() const;
    /// That line, or nothing.
    static std::string omissionBefore(const Piece& piece);

    auto fields() { return std::tie(pieces); }

    std::size_t appendedSinceShortening = 0;
};

} // namespace clscope::session
