#include "core/capture/instrument/value_masks.h"

#include "core/api/kernel_types.h"
#include "core/api/queries.h"
#include "core/session/record.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clscope::capture {
namespace {

using session::Word;

constexpr cl_uint infiniteFloat = 0x7f800000, infiniteDouble = 0x7ff00000;

void addMasks(std::string_view name, Word offset, Word count, std::vector<WordMask>& masks) {
    const std::optional<api::ElementType> type = api::builtInType(name);
    const Word scalar = type ? bytesOf(type->scalar) : 0;
    for (Word i = 0; type && i < count * type->stride(); ++i) {
        const Word at = offset + i * scalar;
        if (static_cast<int>(i % type->stride()) >= type->width || at + scalar > 4 * masks.size())
            continue;
        for (Word byte = at; byte < at + scalar; ++byte)
            masks[byte / 4].bits |= 0xffU << byte % 4 * 8;
        if (type->scalar >= api::Scalar::Float && at % 4 == 0)
            masks[(at + scalar) / 4 - 1].greatestNumber =
                type->scalar == api::Scalar::Float ? infiniteFloat : infiniteDouble;
    }
}

/// The floating value that ends with this word, if one does.
std::optional<double> floatingAt(std::string_view bytes, std::size_t word, const WordMask& mask) {
    if (mask.greatestNumber == infiniteFloat)
        return api::valueIn<float>(bytes.substr(4 * word, 4));
    return mask.greatestNumber == infiniteDouble
               ? std::optional(api::valueIn<double>(bytes.substr(4 * word - 4, 8)))
               : std::nullopt;
}

} // namespace

std::vector<WordMask> masksOf(const twin::Type& type) {
    constexpr Word largest = 4096;
    const bool isKnown =
        api::builtInType(type.name) || type.name == "pointer" ||
        (!type.members.empty() && std::ranges::all_of(type.members, [](const twin::Field& field) {
            return api::builtInType(field.type) || field.type == "pointer";
        }));
    if (!isKnown || type.bytes == 0 || type.bytes > largest)
        return {{.bits = ~0U}};
    std::vector<WordMask> masks(std::lcm(type.bytes, Word{4}) / 4);
    for (Word start = 0; start < 4 * masks.size(); start += type.bytes) {
        addMasks(type.name, start, 1, masks);
        for (const twin::Field& field : type.members)
            addMasks(field.type, start + field.offset, field.count, masks);
    }
    return masks;
}

bool differOnlyByRounding(std::string_view one, std::string_view other, std::span<const WordMask> masks) {
    const std::size_t words = one.size() / 4;
    if (one.size() != other.size() || one.substr(4 * words) != other.substr(4 * words))
        return false;
    const auto maskOf = [masks](std::size_t word) { return masks[word % masks.size()]; };
    // A small difference of large products is off by a rounding of those, and not of itself.
    double sum = 0, count = 0;
    for (std::size_t word = 0; word < words; ++word)
        if (const auto value = floatingAt(one, word, maskOf(word)); value && std::isnormal(*value)) {
            sum += std::abs(*value);
            ++count;
        }
    const double usual = sum / std::max(count, 1.0);
    for (std::size_t word = 0; word < words; ++word) {
        const WordMask mask = maskOf(word);
        const cl_uint changed =
            api::valueIn<cl_uint>(one.substr(4 * word, 4)) ^ api::valueIn<cl_uint>(other.substr(4 * word, 4));
        if ((changed & mask.bits) == 0 || maskOf(word + 1).greatestNumber == infiniteDouble)
            continue;
        const auto first = floatingAt(one, word, mask), second = floatingAt(other, word, mask);
        if (!first || !second)
            return false;
        constexpr double tolerance = 1e-4;
        const bool areClose = std::abs(*first - *second) <= tolerance * (std::abs(*first) + usual);
        if (!(areClose && std::isfinite(*first)) && !(std::isnan(*first) && std::isnan(*second)))
            return false;
    }
    return true;
}

} // namespace clscope::capture
