#include "core/data/struct_comparison.h"

#include "core/base/units.h"
#include "core/base/words.h"

#include <fmt/core.h>

#include <algorithm>

namespace clscope::data {

std::vector<StructType::Field> comparedFieldsOf(const StructType& type) {
    std::vector<StructType::Field> fields = type.fields;
    if (type.hasUnlistedMembers)
        std::ranges::copy(gapsOf(type), std::back_inserter(fields));
    return fields;
}

Agreement compareStructs(const Array& actual, const Array& expected, const StructType& type,
                         std::optional<Tolerance> tolerance) {
    constexpr std::size_t mostNamed = 8;
    const std::size_t size = actual.bytes.size(), count = size / type.bytes;
    if (size != expected.bytes.size())
        return {false, count, 0,
                fmt::format("it has {}, and {} were expected", counted(size, "byte"),
                            formatCount(expected.bytes.size()))};
    if (actual.bytes == expected.bytes)
        return {.text = count == 1 ? "its struct is the same"
                                   : fmt::format("all {} are the same", counted(count, "struct"))};

    Agreement whole;
    std::vector<std::string> others;
    for (const StructType::Field& field :
         count > 0 ? comparedFieldsOf(type) : std::vector<StructType::Field>()) {
        const auto wanted = std::make_shared<Array>(fieldOf(expected, type, field));
        const Agreement part =
            compare(std::make_shared<Array>(fieldOf(actual, type, field)), wanted,
                    tolerance ? *tolerance : suggestedTolerance(field.type.scalar, *wanted));
        if (part.equal)
            continue;
        if (whole.equal)
            whole.text = fmt::format("in the field {}, {}", field.name, part.text);
        else if (others.size() <= mostNamed)
            others.push_back(others.size() < mostNamed ? field.name : "...");
        whole.equal = false;
        whole.mismatches += part.mismatches;
        whole.largestDifference = std::max(whole.largestDifference, part.largestDifference);
    }
    if (!others.empty())
        whole.text += "; there are also differences in " + joined(others);
    if (!whole.equal)
        return whole;
    if (actual.bytes.compare(count * type.bytes, size, expected.bytes, count * type.bytes) != 0)
        return {false, 1, 0, "the bytes after the last whole struct differ"};
    return {.text =
                tolerance == Tolerance{} ? "every field is the same" : "every field is within the tolerance"};
}

} // namespace clscope::data
