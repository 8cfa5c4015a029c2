#include "core/data/struct_type.h"

#include "core/base/error.h"
#include "core/base/units.h"
#include "core/base/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <span>

namespace clscope::data {
namespace {

/// Fills `part` with its share of each `stride` bytes of `whole`.
Array gathered(Array part, const Array& whole, std::size_t stride, std::size_t offset) {
    const std::size_t count = whole.bytes.size() / stride;
    const std::size_t bytes = part.bytes.size() / count;
    for (std::size_t index = 0; index < count; ++index)
        std::memcpy(&part.bytes[index * bytes], &whole.bytes[index * stride + offset], bytes);
    return part;
}

void storeField(const StructType::Field& field, std::string_view text, std::string& structBytes) {
    Array values = Array::zeros(field.type, {field.count});
    const std::vector<std::string> numbers = split(text);
    if (numbers.size() != 1 && numbers.size() != values.values())
        throw Error(fmt::format("{} takes {}, not {}", field.typeName(), counted(values.values(), "number"),
                                numbers.size()));
    for (std::size_t index = 0; index < values.values(); ++index)
        storeText(field.type.scalar, numbers[index % numbers.size()], &values.bytes[values.offsetOf(index)]);
    structBytes.replace(field.offset, values.bytes.size(), values.bytes);
}

} // namespace

std::string StructType::Field::typeName() const {
    return count > 1 ? fmt::format("{}[{}]", type.name(), count) : type.name();
}

std::string StructType::describe() const {
    constexpr std::size_t mostShown = 24;
    std::vector<std::string> shown;
    for (const Field& field : std::span(fields).first(std::min(fields.size(), mostShown)))
        shown.push_back(fmt::format("{} {} at {}", field.typeName(), field.name, field.offset));
    if (fields.size() > mostShown)
        shown.emplace_back("...");
    return fmt::format("{{{}}} in {}", joined(shown), counted(bytes, "byte"));
}

StructType structTypeOf(const twin::Type& described) {
    StructType type{described.bytes, {}, described.name};
    for (const twin::Field& member : described.members)
        if (const std::optional<ElementType> element = parseElementType(member.type);
            element && member.count > 0 && member.offset < type.bytes &&
            member.count <= (type.bytes - member.offset) / element->bytes())
            type.fields.push_back({member.name, member.offset, *element, member.count});
    std::uint64_t unused = 0;
    for (const StructType::Field& gap : gapsOf(type))
        unused += gap.bytes();
    for (const StructType::Field& field : type.fields)
        unused += field.type.width == 3 ? field.count * bytesOf(field.type.scalar) : 0;
    type.hasUnlistedMembers = unused > described.padding;
    return type;
}

std::vector<StructType::Field> gapsOf(const StructType& type) {
    std::vector<StructType::Field> fields = type.fields, gaps;
    fields.push_back({"", type.bytes, {}, 0});
    std::ranges::sort(fields, {}, &StructType::Field::offset);
    for (std::uint64_t end = 0; const StructType::Field& field : fields) {
        if (field.offset > end)
            gaps.push_back({fmt::format("at byte {}", end), end, {Scalar::UChar}, field.offset - end});
        end = std::max(end, field.offset + field.bytes());
    }
    return gaps;
}

Array fieldOf(const Array& structs, const StructType& type, const StructType::Field& field) {
    Shape shape = structs.shape;
    if (shape.size() > 1 && shape.back() * structs.type.bytes() == type.bytes)
        shape.pop_back();
    else
        shape = {structs.bytes.size() / type.bytes};
    if (field.count > 1)
        shape.push_back(field.count);
    return gathered(Array::zeros(field.type, shape), structs, type.bytes, field.offset);
}

Array componentOf(const Array& vectors, int component) {
    const Scalar scalar = vectors.type.scalar;
    return gathered(Array::zeros({scalar}, vectors.shape), vectors, vectors.type.bytes(),
                    component * bytesOf(scalar));
}

std::vector<std::pair<std::string, std::string>> splitFields(std::string_view text) {
    text = trimmed(text);
    if (!text.starts_with('{') || !text.ends_with('}'))
        throw Error(excerpt(text) + " is not a struct's fields, like {count = 3, weights = (1, 2.5)}");
    std::vector<std::pair<std::string, std::string>> fields;
    for (std::string piece : split(text.substr(1, text.size() - 2))) {
        std::erase_if(piece, [](char letter) { return letter == '(' || letter == ')'; });
        const std::size_t equals = piece.find('=');
        if (equals != std::string::npos)
            fields.emplace_back(trimmed(piece.substr(0, equals)), trimmed(piece.substr(equals + 1)));
        else if (!fields.empty())
            fields.back().second += ", " + piece;
        else
            throw Error(excerpt(piece) + " needs the name of its field, as in {count = 3}");
    }
    return fields;
}

std::string parseStruct(const StructType& type, std::string_view text) {
    std::string bytes(type.bytes, '\0');
    for (const auto& [name, value] : splitFields(text)) {
        const auto field = std::ranges::find(type.fields, name, &StructType::Field::name);
        if (field == type.fields.end()) {
            std::vector<std::string> names(type.fields.size());
            std::ranges::transform(type.fields, names.begin(), &StructType::Field::name);
            throw Error(fmt::format("it has no field {}; it has {}", excerpt(name), joined(names)));
        }
        try {
            storeField(*field, value, bytes);
        } catch (const Error& error) {
            throw Error(fmt::format("field '{}': {}", name, error.what()));
        }
    }
    return bytes;
}

std::string formatField(const StructType::Field& field, std::string_view structBytes) {
    const Array values{
        field.type, {field.count}, std::string(structBytes.substr(field.offset, field.bytes()))};
    std::vector<std::string> numbers;
    numbers.reserve(values.values());
    for (std::size_t index = 0; index < values.values(); ++index)
        numbers.push_back(formatNumber(field.type.scalar, values[index]));
    return joined(numbers);
}

} // namespace clscope::data
