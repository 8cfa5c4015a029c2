#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

/// Finds the loops in a sequence of symbols, each of which stands for one place in a program.
///
/// Symbols that come equally often and take turns are a *level*: the body of one loop, or a part of it that
/// runs only now and then. Which of those it is can't always be told, since ten steps and then a picture are
/// also one frame. The finer loop is the main one while it covers most of the sequence, unless the coarser
/// has work of its own both before and after it.
namespace clscope::query {

struct Repeat {
    /// The positions [first, end) of one iteration.
    struct Round {
        std::uint32_t first = 0;
        std::uint32_t end = 0;
    };
    enum class Role : std::uint8_t {
        Main,  ///< Its rounds follow one another, and the rarer work falls within them.
        Inner, ///< It runs within each round of the main one,
        Outer  ///< or a fixed number of those make one of its own.
    };

    Role role = Role::Main;
    std::vector<Round> rounds;
};

/// Each main one is followed by those that go with it. Symbols count from zero. Gives nothing where they come
/// in no order, so that coarser ones may be tried.
std::optional<std::vector<Repeat>> findRepeats(std::span<const std::uint32_t> symbols);

} // namespace clscope::query
