#include "core/base/units.h"

#include "core/base/error.h"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>

namespace clscope {

std::string formatBytes(std::uint64_t bytes) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    std::size_t unit = 0;
    auto value = static_cast<double>(bytes);
    for (; value >= 1024; ++unit)
        value /= 1024;
    return fmt::format("{:.{}f} {}", value, value == std::floor(value) ? 0 : 1, units[unit]);
}

std::string formatDuration(Nanoseconds duration) {
    constexpr std::array units{"ns", "µs", "ms", "s"};
    std::size_t unit = 0;
    auto value = static_cast<double>(duration);
    for (; std::abs(value) >= 999.5 && unit + 1 < units.size(); ++unit)
        value /= 1000;
    const double size = std::abs(value);
    const int decimals = unit == 0 || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
    return fmt::format("{:.{}f} {}", value, decimals, units[unit]);
}

std::string formatBandwidth(double bytesPerSecond) {
    return bytesPerSecond >= 1e9 ? fmt::format("{:.1f} GB/s", bytesPerSecond / 1e9)
                                 : fmt::format("{:.1f} MB/s", bytesPerSecond / 1e6);
}

std::string formatCount(std::uint64_t count) {
    std::string digits = std::to_string(count);
    for (std::size_t end = digits.size(); end > 3; end -= 3)
        digits.insert(end - 3, 1, ',');
    return digits;
}

std::string counted(std::uint64_t count, std::string_view noun) {
    const char* ending = count == 1 ? "" : noun.ends_with("ch") || noun.ends_with('s') ? "es" : "s";
    return fmt::format("{} {}{}", formatCount(count), noun, ending);
}

std::uint64_t parseBytes(std::string_view text) {
    double value = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
    std::string unit;
    for (const char letter : text.substr(end - text.data()))
        if (letter != ' ')
            unit += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));

    const std::size_t power = unit.empty() ? 0 : std::string_view("kmgt").find(unit[0]) + 1;
    const std::string rest = unit.substr(power > 0 ? 1 : 0);
    value = std::ldexp(value, static_cast<int>(10 * power));
    const bool knownUnit = rest.empty() || rest == "b" || (power > 0 && rest == "ib");
    if (problem != std::errc() || !knownUnit || !(value >= 0 && value < 0x1p63))
        throw Error(fmt::format("'{}' is not a size; write it like 4096, 512M or 1.5GiB", text));
    return static_cast<std::uint64_t>(value);
}

} // namespace clscope
