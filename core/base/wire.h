#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

/// Messages between clscope's processes: their `fields()` one after another, sizes before contents.
namespace clscope::wire {

/// Precedes each message and its payload on the socket.
struct Frame {
    std::uint64_t messageBytes = 0;
    std::uint64_t payloadBytes = 0;
};

template <typename Value>
void put(std::string& bytes, Value& value) {
    if constexpr (requires { value.fields(); }) {
        std::apply([&](auto&... field) { (put(bytes, field), ...); }, value.fields());
    } else if constexpr (requires { value.resize(0); }) {
        std::uint64_t size = value.size();
        put(bytes, size);
        for (auto& item : value)
            put(bytes, item);
    } else {
        static_assert(std::is_trivially_copyable_v<Value>);
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
}

/// A kernel that runs on the CPU can scribble over its process, so a message is not trusted to be whole.
template <typename Value>
void take(std::string_view& bytes, Value& value) {
    const auto require = [&](std::uint64_t size) {
        if (size > bytes.size())
            throw std::runtime_error("a message from another process is damaged");
    };
    if constexpr (requires { value.fields(); }) {
        std::apply([&](auto&... field) { (take(bytes, field), ...); }, value.fields());
    } else if constexpr (requires { value.resize(0); }) {
        std::uint64_t size = 0;
        take(bytes, size);
        require(size);
        value.resize(size);
        for (auto& item : value)
            take(bytes, item);
    } else {
        require(sizeof value);
        std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof value);
        bytes.remove_prefix(sizeof value);
    }
}

template <typename Value>
Value take(std::string_view& bytes) {
    Value value{};
    take(bytes, value);
    return value;
}

/// Reads the alternative with that index.
template <typename Variant, std::size_t Candidate = 0>
Variant takeAlternative(std::string_view& bytes, std::size_t index) {
    if constexpr (Candidate + 1 < std::variant_size_v<Variant>)
        if (index != Candidate)
            return takeAlternative<Variant, Candidate + 1>(bytes, index);
    return take<std::variant_alternative_t<Candidate, Variant>>(bytes);
}

} // namespace clscope::wire
