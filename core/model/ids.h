#pragma once

#include <compare>
#include <cstdint>
#include <functional>

namespace clscope::model {

/// A row of one of the model's columns. Default-constructed it names no row, tests false and sorts last.
template <typename Tag>
class Id {
public:
    constexpr Id() = default;
    constexpr explicit Id(std::size_t index) : m_index(static_cast<std::uint32_t>(index)) {}

    constexpr std::uint32_t index() const { return m_index; }
    constexpr explicit operator bool() const { return m_index != none; }
    constexpr auto operator<=>(const Id&) const = default;

private:
    static constexpr std::uint32_t none = ~std::uint32_t{0};
    std::uint32_t m_index = none;
};

using CallId = Id<struct CallTag>;
using CommandId = Id<struct CommandTag>;
using KernelId = Id<struct KernelTag>;
using LaunchId = Id<struct LaunchTag>;
using ObjectId = Id<struct ObjectTag>;
using ProcessId = Id<struct ProcessTag>;
using StackId = Id<struct StackTag>;
using ThreadId = Id<struct ThreadTag>;
using VersionId = Id<struct VersionTag>;

} // namespace clscope::model

template <typename Tag>
struct std::hash<clscope::model::Id<Tag>> {
    std::size_t operator()(clscope::model::Id<Tag> id) const noexcept { return id.index(); }
};
