#pragma once

#include "core/data/array.h"
#include "core/twin/signature.h"

namespace clscope::data {

/// A struct as a device lays it out. An Array holds structs as rows of bytes, one row for each.
struct StructType {
    /// A member of a built-in type, or an array of such. Those of nested structs are named "outer.inner".
    struct Field {
        std::string name;
        std::uint64_t offset = 0;
        ElementType type;
        std::uint64_t count = 1;

        std::uint64_t bytes() const { return type.bytes() * count; }
        std::string typeName() const; ///< "float2", "int[4]"
        bool operator==(const Field&) const = default;
    };

    std::uint64_t bytes = 0;
    std::vector<Field> fields;
    std::string name;
    /// Some bytes outside the fields are no padding: they belong to a pointer, say, or to members past the
    /// compiler's limit.
    bool hasUnlistedMembers = false;

    std::string describe() const; ///< "{char tag at 0, float[2] weights at 4} in 12 bytes"
    bool operator==(const StructType&) const = default;
};

/// Members that are of no built-in type, or that do not fit, are left out.
StructType structTypeOf(const twin::Type& described);

/// The stretches of a struct that belong to no field, as fields of bytes.
std::vector<StructType::Field> gapsOf(const StructType& type);

/// One field of each struct in the array.
Array fieldOf(const Array& structs, const StructType& type, const StructType::Field& field);
/// One component of each vector in the array.
Array componentOf(const Array& vectors, int component);

/// The names and values of "{count = 3, weights = (1, 2.5)}", the values without their parentheses.
/// Throws Error.
std::vector<std::pair<std::string, std::string>> splitFields(std::string_view text);
/// The struct that such a text describes. Fields that it leaves out are zero. Throws Error.
std::string parseStruct(const StructType& type, std::string_view text);
/// A field's numbers in one struct: "1, 2.5".
std::string formatField(const StructType::Field& field, std::string_view structBytes);

} // namespace clscope::data
