#include "core/api/kernel_types.h"

#include <array>

namespace clscope::api {

std::uint64_t sizeOfType(std::string_view type) {
    constexpr std::array<std::pair<std::string_view, std::uint64_t>, 7> scalars{
        {{"char", 1}, {"short", 2}, {"half", 2}, {"int", 4}, {"float", 4}, {"long", 8}, {"double", 8}}};
    constexpr std::array<std::pair<std::string_view, std::uint64_t>, 6> widths{
        {{"", 1}, {"2", 2}, {"3", 4}, {"4", 4}, {"8", 8}, {"16", 16}}};
    for (const std::string_view sign : {"unsigned ", "u"})
        if (type.starts_with(sign))
            type.remove_prefix(sign.size());
    for (const auto& [scalar, bytes] : scalars)
        for (const auto& [suffix, lanes] : widths)
            if (type.starts_with(scalar) && type.substr(scalar.size()) == suffix)
                return bytes * lanes;
    return 0;
}

} // namespace clscope::api
