#pragma once

#include "core/data/struct_type.h"

/// NumPy's types, as the header of a .npy file spells them. Both readers throw Error.
namespace clscope::data {

/// Reads "f4" or "c8", without a mark of byte order.
ElementType parseDtype(std::string_view code);
std::string formatDtype(Scalar scalar); ///< "'<f4'"

/// Reads the list of fields that `text` begins with: "[('tag', '|i1'), ('', '|V3'), ('v', '<f4', (2,))]".
/// Nested records are named as the members of nested structs are.
StructType parseRecordDtype(std::string_view text);

} // namespace clscope::data
