#pragma once

#include "core/data/statistics.h"
#include "core/data/struct_type.h"

namespace clscope::data {

/// What a comparison of such structs looks at: their fields, and never what is known to be padding.
std::vector<StructType::Field> comparedFieldsOf(const StructType& type);

/// Compares two arrays of structs field by field, and names the fields that differ. Without a tolerance, each
/// field gets the suggested one. Bytes after the last whole struct must be the same.
Agreement compareStructs(const Array& actual, const Array& expected, const StructType& type,
                         std::optional<Tolerance> tolerance);

} // namespace clscope::data
