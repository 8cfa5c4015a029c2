#pragma once

#include "core/data/statistics.h"
#include "core/data/struct_type.h"

#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

namespace clscope::data {

/// An array with a row for each element, and a column for each number of an element.
class ElementTable {
public:
    struct Column {
        std::string name; ///< "value", "x" or "position.x"
        Scalar scalar{};
        std::uint64_t offset = 0;
    };

    /// `layout` has no fields unless the array holds structs. With a reference of the same type and size, the
    /// table has the differences from that.
    ElementTable(SharedArray array, const StructType& layout, SharedArray reference = {});

    static std::vector<Column> columnsOf(ElementType type, const StructType& layout);
    const std::vector<Column>& columns() const { return m_columns; }
    std::size_t rows() const { return m_array->bytes.size() / m_rowBytes; }
    std::uint64_t rowBytes() const { return m_rowBytes; }
    const Shape& shape() const { return m_shape; }

    Number at(std::size_t row, std::size_t column) const;
    std::string textAt(std::size_t row, std::size_t column) const;
    /// "12", or "3, 4"
    std::string nameOfRow(std::size_t row) const;
    /// Reads such a name, or a row's number. Throws Error.
    std::size_t rowNamed(std::string_view text) const;

private:
    SharedArray m_array;
    SharedArray m_reference;
    std::uint64_t m_rowBytes;
    Shape m_shape;
    std::vector<Column> m_columns;
};

/// The value of an expression in each of these rows. It is C's arithmetic in `double`, over the columns,
/// `index` and, for an array of rows, `row` and `column`. Throws Error.
std::vector<double> evaluate(const ElementTable& table, const std::string& expression,
                             const std::vector<std::uint32_t>& rows, const std::stop_token& stop = {});

struct RowChoice {
    std::string filter; ///< Either may be empty.
    std::string order;
};
/// The rows in which the filter is not zero, in the order of the other expression. NaN comes last. Throws
/// Error.
std::vector<std::uint32_t> chooseRows(const ElementTable& table, const RowChoice& choice,
                                      const std::stop_token& stop = {});

} // namespace clscope::data
