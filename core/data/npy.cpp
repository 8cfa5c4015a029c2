#include "core/base/error.h"
#include "core/base/units.h"
#include "core/base/words.h"
#include "core/data/dtype.h"
#include "core/data/formats.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace clscope::data {
namespace {

constexpr std::string_view npyMagic = "\x93NUMPY";
constexpr std::size_t maxNpyAxes = 64;
static_assert(std::endian::native == std::endian::little);

/// Removes the header from the file's content.
std::string takeNpyHeader(std::string& content) {
    if (!content.starts_with(npyMagic) || content.size() < 12)
        throw Error("it is not a NumPy .npy file");
    const int version = static_cast<unsigned char>(content[6]);
    if (version < 1 || version > 3)
        throw Error(fmt::format("it has .npy format version {}, and clscope reads 1 to 3", version));
    const std::size_t start = version == 1 ? 10 : 12;
    std::uint32_t length = 0;
    std::memcpy(&length, &content[8], start - 8);
    if (length > content.size() - start)
        throw Error("it is cut off in its header");
    std::string header = content.substr(start, length);
    content.erase(0, start + length);
    return header;
}

/// The header from a key's value on. A record's fields may be named like keys, but no colon follows those.
std::string_view npyValue(std::string_view header, std::string_view key) {
    for (std::size_t at = header.find(key); at != std::string_view::npos; at = header.find(key, at + 1)) {
        const std::string_view rest = trimmed(header.substr(std::min(header.size(), at + key.size() + 1)));
        if (rest.starts_with(':') && rest.size() > 1)
            return trimmed(rest.substr(1));
    }
    throw Error(fmt::format("its header has no '{}'", key));
}

Shape npyShape(std::string_view value) {
    const std::size_t end = value.find(')');
    if (!value.starts_with('(') || end == std::string_view::npos)
        throw Error("the shape in its header is unreadable");
    Shape shape;
    for (const std::string& piece : split(value.substr(1, end - 1), ",L")) { // Python 2 wrote "3L".
        if (piece.empty())
            continue;
        const std::optional<std::uint64_t> extent = parseCount(piece);
        if (!extent || shape.size() == maxNpyAxes)
            throw Error("the shape in its header is unreadable");
        shape.push_back(*extent);
    }
    return shape.empty() ? Shape{1} : shape;
}

std::string fromFortranOrder(const std::string& bytes, const Shape& shape, std::size_t itemBytes) {
    Shape strides(shape.size(), itemBytes);
    for (std::size_t axis = 1; axis < shape.size(); ++axis)
        strides[axis] = strides[axis - 1] * shape[axis - 1];
    std::string ordered(bytes.size(), '\0');
    Shape position(shape.size());
    for (std::size_t to = 0, from = 0; to < bytes.size(); to += itemBytes) {
        std::memcpy(&ordered[to], &bytes[from], itemBytes);
        for (std::size_t axis = shape.size(); axis-- > 0;) {
            from += strides[axis];
            if (++position[axis] < shape[axis])
                break;
            from -= strides[axis] * shape[axis];
            position[axis] = 0;
        }
    }
    return ordered;
}

} // namespace

Array decodeNpy(std::string content, StructType* recordType) {
    const std::string header = takeNpyHeader(content);
    const std::string_view descr = npyValue(header, "descr");
    Array array{{Scalar::UChar}, npyShape(npyValue(header, "shape"))};

    const bool records = descr.starts_with('[');
    const std::string_view code = descr.substr(1, descr.find(descr[0], 1) - 1);
    const StructType record = records ? parseRecordDtype(descr) : StructType{.bytes = 1};
    if (!records)
        array.type = parseDtype(code.substr(code.find_first_of("<>|=") == 0 ? 1 : 0));
    else if (recordType)
        *recordType = record;

    const std::uint64_t size = bytesOf({Scalar::UChar}, {bytesOf(array.type, array.shape), record.bytes});
    if (content.size() < size)
        throw Error(fmt::format("it is cut off: {} needs {}, and it has {}",
                                records ? counted(productOf(array.shape), "record") : array.describe(),
                                counted(size, "byte"), formatCount(content.size())));
    content.resize(size);
    if (!records && code.starts_with('>'))
        for (std::size_t at = 0, step = bytesOf(array.type.scalar); at < size; at += step)
            std::reverse(&content[at], &content[at] + step);
    const bool fortran = npyValue(header, "fortran_order").starts_with("True");
    array.bytes = fortran ? fromFortranOrder(content, array.shape, array.type.bytes() * record.bytes)
                          : std::move(content);
    if (records)
        array.shape.push_back(record.bytes);
    return array;
}

namespace {

std::string tupleOf(const Shape& shape) {
    return fmt::format("({}{})", formatShape(shape, ", "), shape.size() == 1 ? "," : "");
}

std::string npyHeader(const std::string& description, const Shape& shape) {
    std::string header =
        fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}", description, tupleOf(shape));
    header.append(63 - (header.size() + 10) % 64, ' ').append("\n");
    if (header.size() > 0xffff)
        throw Error("the struct has too many fields for a .npy file");
    std::string content(npyMagic);
    content += {1, 0, static_cast<char>(header.size() & 0xff), static_cast<char>(header.size() >> 8)};
    return content + header;
}

} // namespace

std::string encodeNpy(const Array& array) {
    return npyHeader(formatDtype(array.type.scalar), array.valueShape()) +
           (array.type.width == 3 ? convert(array, {array.type.scalar}).bytes : array.bytes);
}

std::string encodeNpy(const Array& structs, const StructType& type) {
    std::string fields;
    std::uint64_t end = 0;
    const auto padUpTo = [&](std::uint64_t offset) {
        if (offset > end)
            fields += fmt::format("('', '|V{}'), ", offset - end);
    };
    for (const StructType::Field& field : type.fields) {
        if (field.offset < end) // Of a union, NumPy gets the first member.
            continue;
        padUpTo(field.offset);
        std::string name = field.name;
        std::ranges::replace_if(
            name, [](char letter) { return letter < ' ' || letter == '\'' || letter == '\\'; }, '_');
        Shape shape{field.count, field.type.stride()};
        std::erase(shape, 1);
        fields += fmt::format("('{}', {}, {}), ", name, formatDtype(field.type.scalar), tupleOf(shape));
        end = field.offset + field.bytes();
    }
    padUpTo(type.bytes);
    return npyHeader('[' + fields + ']', {structs.shape.begin(), structs.shape.end() - 1}) + structs.bytes;
}

} // namespace clscope::data
