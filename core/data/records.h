#pragma once

#include "core/data/struct_type.h"

/// Fits what a file holds to the type that a kernel takes. `rows` are NumPy's records as rows of bytes, and
/// `record` is their layout. Every function throws an Error that shows both layouts when they do not fit.
namespace clscope::data {

/// Each field of the struct gets the record's field of that name, wherever that lies.
Array recordsAsStructs(Array rows, const StructType& record, const StructType& type, Notes& notes);

/// The fields' values, which must be of one type, in order. For a vector, they must be its components.
Array recordsAsValues(const Array& rows, const StructType& record, std::optional<ElementType> wanted,
                      Notes& notes);

/// The one scalar type that all the fields have, if they do.
std::optional<Scalar> commonScalarOf(const StructType& type);

/// Plain numbers as structs. They are the fields' values in order, or else the structs' bytes.
Array valuesAsStructs(Array values, const StructType& type, Notes& notes);
/// The same for a table with a header, whose columns go by their names if those are the fields'.
Array columnsAsStructs(Array table, const std::vector<std::string>& names, const StructType& type,
                       Notes& notes);

} // namespace clscope::data
