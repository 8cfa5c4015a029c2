#pragma once

#include <string>
#include <vector>

namespace clscope::report {

using Row = std::vector<std::string>;

/// The first row is the header, and its first cell the title. `alignment` has an 'l' or an 'r' for each
/// column.
std::string table(std::string_view alignment, const std::vector<Row>& rows, std::size_t maxRows = 20);

} // namespace clscope::report
