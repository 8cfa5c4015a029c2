#pragma once

#include <cstdint>

/// LEB128: seven bits a byte, lowest first.
namespace clscope {

inline constexpr std::size_t maxVarintBytes = 10;

inline void putVarint(std::uint8_t*& out, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        *out++ = static_cast<std::uint8_t>(value | 0x80);
    *out++ = static_cast<std::uint8_t>(value);
}

/// Reads at most maxVarintBytes.
inline std::uint64_t getVarint(const std::uint8_t*& in) {
    std::uint64_t value = *in++;
    if (value < 0x80)
        return value;
    value &= 0x7f;
    for (unsigned shift = 7; shift < 64; shift += 7) {
        const std::uint64_t byte = *in++;
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            break;
    }
    return value;
}

} // namespace clscope
