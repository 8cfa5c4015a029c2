#include "core/data/records.h"

#include "core/base/error.h"
#include "core/base/units.h"
#include "core/base/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <span>

namespace clscope::data {
namespace {

using Field = StructType::Field;

/// One number in a record or a struct.
struct Slot {
    std::uint64_t offset = 0;
    Scalar scalar{};
    bool operator==(const Slot&) const = default;
};
using Slots = std::vector<Slot>;

/// PyOpenCL names the fourth component of its vectors of three so.
bool isVectorPadding(const Field& field) {
    return field.name == "padding0" || field.name.ends_with(".padding0");
}

Slots slotsOf(std::span<const Field> fields) {
    Slots slots;
    for (const Field& field : fields)
        for (std::uint64_t item = 0; item < field.count; ++item)
            for (int component = 0; component < field.type.width; ++component)
                slots.push_back(
                    {field.offset + item * field.type.bytes() + component * bytesOf(field.type.scalar),
                     field.type.scalar});
    return slots;
}

/// The index of a vector's component from its name, such as "y" or "s1".
std::optional<std::size_t> componentNamed(std::string_view field) {
    const std::string name = lowercase(field.substr(field.rfind('.') + 1));
    const std::size_t index = name.size() == 1 ? std::string_view("xyzw").find(name[0])
                              : name.size() == 2 && name[0] == 's'
                                  ? std::string_view("0123456789abcdef").find(name[1])
                                  : std::string_view::npos;
    return index == std::string_view::npos ? std::nullopt : std::optional(index);
}

bool areComponents(const std::vector<Field>& fields) {
    return std::ranges::all_of(fields,
                               [](const Field& field) { return componentNamed(field.name).has_value(); });
}

/// The numbers of the record's fields that stand for `wanted`, or none if they are not as many as it has.
Slots slotsFor(const Field& wanted, std::vector<Field> given) {
    std::erase_if(given, isVectorPadding);
    if (wanted.count == 1 && wanted.type.width > 1 && areComponents(given))
        std::ranges::sort(given, {}, [](const Field& field) { return componentNamed(field.name); });
    Slots slots = slotsOf(given);
    if (wanted.type.width == 3 && given.size() == 1 && slots.size() == 4 * wanted.count) {
        for (std::size_t index = 0; index < 3 * wanted.count; ++index)
            slots[index] = slots[index + index / 3];
        slots.resize(3 * wanted.count);
    }
    return slots.size() == wanted.count * wanted.type.width ? slots : Slots();
}

bool isPartOf(std::string_view name, std::string_view whole) {
    return name.starts_with(whole) &&
           (name.size() == whole.size() || name[whole.size()] == '.' || name[whole.size()] == '[');
}

bool overlap(const Field& one, const Field& other) {
    return one.offset < other.offset + other.bytes() && other.offset < one.offset + one.bytes();
}

/// For each field of the struct, where its numbers are in the record. A union needs only one of its members.
/// Empty unless the names account for all of both.
std::vector<Slots> matchByExactName(const StructType& record, const StructType& type) {
    std::vector<Slots> sources;
    std::size_t used = 0;
    for (const Field& field : type.fields) {
        std::vector<Field> parts;
        std::ranges::copy_if(record.fields, std::back_inserter(parts),
                             [&](const Field& part) { return isPartOf(part.name, field.name); });
        used += parts.size();
        if (sources.emplace_back(slotsFor(field, parts)).empty() && !parts.empty())
            return {};
    }
    for (const Field& field : type.fields) {
        bool given = false;
        for (std::size_t other = 0; other < sources.size() && !given; ++other)
            given = !sources[other].empty() && overlap(field, type.fields[other]);
        if (!given)
            return {};
    }
    return used == record.fields.size() ? sources : std::vector<Slots>();
}

std::vector<Slots> matchByName(StructType record, StructType type) {
    if (std::vector<Slots> sources = matchByExactName(record, type); !sources.empty())
        return sources;
    for (StructType* layout : {&record, &type})
        for (Field& field : layout->fields)
            field.name = lowercase(field.name);
    return matchByExactName(record, type);
}

/// For fields with other names. They must have the struct's types, unless NumPy made up the names.
std::vector<Slots> matchInOrder(const StructType& record, const StructType& type) {
    if (record.fields.size() != type.fields.size())
        return {};
    std::vector<Slots> sources;
    for (std::size_t index = 0; index < type.fields.size(); ++index) {
        const Field &given = record.fields[index], &wanted = type.fields[index];
        const bool belongsElsewhere =
            given.name != wanted.name && std::ranges::count(type.fields, given.name, &Field::name) > 0;
        const bool unnamed = given.name == fmt::format("f{}", index);
        if (belongsElsewhere || (!unnamed && given.type.scalar != wanted.type.scalar) ||
            sources.emplace_back(slotsFor(wanted, {given})).empty())
            return {};
    }
    return sources;
}

/// The numbers in those slots of each row, one row after another. They are all of one type.
Array valuesIn(const Array& rows, std::uint64_t rowBytes, const Slots& slots) {
    const std::size_t count = rows.bytes.size() / rowBytes, size = bytesOf(slots[0].scalar);
    Array values = Array::zeros({slots[0].scalar}, {count * slots.size()});
    char* place = values.bytes.data();
    for (std::size_t row = 0; row < count; ++row)
        for (const Slot& slot : slots)
            place = std::copy_n(&rows.bytes[row * rowBytes + slot.offset], size, place);
    return values;
}

/// Converts the numbers in `sources` of each row to the fields of a struct.
Array rearranged(const Array& rows, std::uint64_t rowBytes, const std::vector<Slots>& sources,
                 const StructType& type, Shape shape, Notes& notes) {
    shape.push_back(type.bytes);
    Array structs = Array::zeros({Scalar::UChar}, shape);
    for (std::size_t index = 0; index < sources.size(); ++index) {
        const Field& field = type.fields[index];
        const Slots targets = slotsOf({&field, 1});
        const std::size_t size = bytesOf(field.type.scalar);
        Notes rounding;
        for (std::size_t slot = 0; slot < sources[index].size(); ++slot) {
            try {
                const Array column =
                    adapt(valuesIn(rows, rowBytes, {sources[index][slot]}), {field.type.scalar}, rounding);
                for (std::size_t row = 0; row < column.elements(); ++row)
                    std::memcpy(&structs.bytes[row * type.bytes + targets[slot].offset],
                                &column.bytes[row * size], size);
            } catch (const Error& error) {
                throw Error(fmt::format("for the field {}, {}", field.name, error.what()));
            }
        }
        if (!rounding.empty())
            notes.push_back(fmt::format("the values of its field {} had to be rounded to {}", field.name,
                                        ElementType{field.type.scalar}.name()));
    }
    return structs;
}

std::string namesOf(const StructType& type) {
    std::vector<std::string> names(type.fields.size());
    std::ranges::transform(type.fields, names.begin(), &Field::name);
    return excerpt(joined(names));
}

constexpr const char* bytesAdvice = "to pass its bytes as they are, save them with tofile() as a .raw file";

} // namespace

std::optional<Scalar> commonScalarOf(const StructType& type) {
    const auto differs = [&](const Field& field) { return field.type.scalar != type.fields[0].type.scalar; };
    if (type.fields.empty() || std::ranges::any_of(type.fields, differs))
        return std::nullopt;
    return type.fields[0].type.scalar;
}

Array recordsAsStructs(Array rows, const StructType& record, const StructType& type, Notes& notes) {
    if (type.fields.empty() || type.hasUnlistedMembers) {
        const bool contradicts = std::ranges::any_of(record.fields, [&](const Field& given) {
            const auto wanted = std::ranges::find(type.fields, given.name, &Field::name);
            return wanted != type.fields.end() && slotsFor(*wanted, {given}) != slotsOf({&*wanted, 1});
        });
        if (contradicts || (type.bytes > 0 && type.bytes != record.bytes))
            throw Error(fmt::format("its records are {}, and {} is {}, with fields that are not known",
                                    record.describe(), type.name, type.describe()));
        notes.push_back(
            fmt::format("not all fields of {} are known, so its records are passed as they lie: {}",
                        type.name, record.describe()));
        return rows;
    }
    std::vector<Slots> sources = matchByName(record, type);
    if (sources.empty()) {
        sources = matchInOrder(record, type);
        if (sources.empty())
            throw Error(fmt::format("its records are {}, and {} is {}; give them the same fields, or, {}",
                                    record.describe(), type.name, type.describe(), bytesAdvice));
        notes.push_back(
            fmt::format("its fields {} were taken in order for {}", namesOf(record), namesOf(type)));
    }
    bool inPlace = record.bytes == type.bytes;
    for (std::size_t index = 0; inPlace && index < sources.size(); ++index)
        inPlace = sources[index].empty() || sources[index] == slotsOf({&type.fields[index], 1});
    if (inPlace) // This keeps the rest of a union, which a record holds as padding.
        return rows;
    return rearranged(rows, record.bytes, sources, type, {rows.shape.begin(), rows.shape.end() - 1}, notes);
}

Array recordsAsValues(const Array& rows, const StructType& record, std::optional<ElementType> wanted,
                      Notes& notes) {
    const bool isVector = wanted && wanted->width > 1;
    const Slots slots = isVector ? slotsFor({.type = *wanted}, record.fields) : slotsOf(record.fields);
    if (slots.empty() || !commonScalarOf(record))
        throw Error(
            fmt::format("its records are {}, and the elements wanted are {}; save one field of them, or, {}",
                        record.describe(),
                        wanted ? fmt::format("{} in {}", wanted->name(), counted(wanted->bytes(), "byte"))
                               : "of one type",
                        bytesAdvice));
    if (record.fields.size() > 1 && !(isVector && areComponents(record.fields)) &&
        std::ranges::none_of(record.fields, isVectorPadding))
        notes.push_back(fmt::format("the fields {} of each record were taken as {} in a row", namesOf(record),
                                    counted(slots.size(), "value")));
    Array values = valuesIn(rows, record.bytes, slots);
    values.shape.assign(rows.shape.begin(), rows.shape.end() - 1);
    if (slots.size() > 1)
        values.shape.push_back(slots.size());
    return values;
}

Array columnsAsStructs(Array table, const std::vector<std::string>& names, const StructType& type,
                       Notes& notes) {
    StructType row;
    for (const std::string& name : names) {
        row.fields.push_back({name, row.bytes, {table.type.scalar}});
        row.bytes += bytesOf(table.type.scalar);
    }
    if (const std::vector<Slots> sources = matchByName(row, type); !sources.empty())
        return rearranged(table, row.bytes, sources, type, {table.values() / names.size()}, notes);
    if (commonScalarOf(type)) // For mixed fields, valuesAsStructs() says so.
        notes.push_back(
            fmt::format("its columns {} were taken in order for {}", namesOf(row), namesOf(type)));
    return valuesAsStructs(std::move(table), type, notes);
}

Array valuesAsStructs(Array values, const StructType& type, Notes& notes) {
    if (type.fields.empty() || type.hasUnlistedMembers)
        return values;
    const Slots slots = slotsOf(type.fields);
    const Scalar scalar = values.type.scalar;
    const std::optional<Scalar> common = commonScalarOf(type);
    Shape shape = values.valueShape();
    const std::uint64_t columns = shape.back();
    const bool rowsAreFields = columns == slots.size() && columns < type.bytes;
    // The array lies in memory as the structs do, perhaps with numbers for their padding.
    if ((bytesOf(scalar) == 1 && !rowsAreFields) ||
        (common == scalar && (!rowsAreFields || slots.size() * bytesOf(scalar) == type.bytes)))
        return values;
    if (!rowsAreFields && (!common || values.values() % slots.size() != 0))
        throw Error(fmt::format("it holds {}, and {} is {}; save records, or rows of {}, or, {}",
                                values.describe(), type.name, type.describe(), counted(slots.size(), "value"),
                                bytesAdvice));

    std::vector<Slots> sources;
    for (std::uint64_t offset = 0; const Field& field : type.fields) {
        const Field column{"", offset, {scalar}, field.count * field.type.width};
        sources.push_back(slotsOf({&column, 1}));
        offset += column.bytes();
    }
    if (!common)
        notes.push_back(fmt::format("its columns were taken in order for the fields {}", namesOf(type)));
    shape.pop_back();
    if (!rowsAreFields || shape.empty())
        shape = {values.values() / slots.size()};
    return rearranged(values, slots.size() * bytesOf(scalar), sources, type, shape, notes);
}

} // namespace clscope::data
