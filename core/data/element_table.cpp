#include "core/data/element_table.h"

#include "core/base/error.h"
#include "core/base/words.h"
#include "core/data/c_syntax.h"

#include <fmt/format.h>
#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <numeric>

namespace clscope::data {
namespace {

constexpr std::size_t mostColumns = 1024;

void addColumns(std::vector<ElementTable::Column>& columns, const std::string& name, ElementType type,
                std::uint64_t offset) {
    for (int i = 0; i < type.width && columns.size() < mostColumns; ++i) {
        const std::string component = type.width > 4 ? fmt::format("s{:x}", i) : std::string(1, "xyzw"[i]);
        columns.push_back({type.width == 1 ? (name.empty() ? "value" : name)
                           : name.empty()  ? component
                                           : fmt::format("{}.{}", name, component),
                           type.scalar, offset + i * bytesOf(type.scalar)});
    }
}

void defineRowLanguage(mu::Parser& parser) {
    using enum Precedence;
    static constexpr auto whole = [](double number) {
        return std::abs(number) < 0x1p63 ? static_cast<std::int64_t>(number) : 0;
    };
    defineSyntaxOfC(
        parser,
        {{"|", BitOr, [](double a, double b) { return static_cast<double>(whole(a) | whole(b)); }},
         {"^", BitXor, [](double a, double b) { return static_cast<double>(whole(a) ^ whole(b)); }},
         {"&", BitAnd, [](double a, double b) { return static_cast<double>(whole(a) & whole(b)); }},
         {"/", Product, [](double a, double b) { return a / b; }}},
        ".[]");
    parser.DefineFun("fabs", +[](double a) { return std::abs(a); });
    parser.DefineFun("floor", +[](double a) { return std::floor(a); });
    parser.DefineFun("pow", +[](double a, double b) { return std::pow(a, b); });
    parser.DefineFun("hypot", +[](double a, double b) { return std::hypot(a, b); });
    parser.DefineFun("isnan", +[](double a) -> double { return std::isnan(a); });
    parser.DefineFun("isinf", +[](double a) -> double { return std::isinf(a); });
}

/// What a name stands for in a row.
std::function<double(std::size_t)> readerOf(const ElementTable& table, const std::string& name) {
    std::vector<std::string> names;
    for (const ElementTable::Column& column : table.columns()) {
        if (column.name == name)
            return [&table, index = names.size()](std::size_t row) {
                return static_cast<double>(table.at(row, index));
            };
        names.push_back(column.name);
    }
    const std::uint64_t width = table.shape().back();
    if (name == "index")
        return [](std::size_t row) { return static_cast<double>(row); };
    if (table.shape().size() > 1 && (name == "row" || name == "column"))
        return [width, isRow = name == "row"](std::size_t row) {
            return static_cast<double>(isRow ? row / width : row % width);
        };
    constexpr std::size_t longestList = 200;
    throw Error(fmt::format("there is no {}; there are {}, index{}", excerpt(name),
                            cutAfter(joined(names), longestList),
                            table.shape().size() > 1 ? ", row, column" : ""));
}

} // namespace

ElementTable::ElementTable(SharedArray array, const StructType& layout, SharedArray reference)
    : m_array(std::move(array)), m_reference(std::move(reference)),
      m_rowBytes(layout.fields.empty() ? m_array->type.bytes() : layout.bytes), m_shape(m_array->shape),
      m_columns(columnsOf(m_array->type, layout)) {
    if (productOf(m_shape) != rows() && !m_shape.empty())
        m_shape.pop_back();
    if (m_shape.empty() || productOf(m_shape) != rows())
        m_shape = {rows()};
    if (m_reference && m_reference->bytes.size() != m_array->bytes.size())
        throw Error("the two have different sizes");
    if (rows() > UINT32_MAX)
        throw Error("at most 4,294,967,295 elements can be filtered and sorted");
}

std::vector<ElementTable::Column> ElementTable::columnsOf(ElementType type, const StructType& layout) {
    std::vector<Column> columns;
    if (layout.fields.empty())
        addColumns(columns, "", type, 0);
    for (const StructType::Field& field : layout.fields)
        for (std::uint64_t i = 0; i < std::min(field.count, mostColumns); ++i)
            addColumns(columns, field.count > 1 ? fmt::format("{}[{}]", field.name, i) : field.name,
                       field.type, field.offset + i * field.type.bytes());
    return columns;
}

Number ElementTable::at(std::size_t row, std::size_t column) const {
    const Column& own = m_columns[column];
    const Number value = load(own.scalar, &m_array->bytes[row * m_rowBytes + own.offset]);
    return m_reference ? value - load(own.scalar, &m_reference->bytes[row * m_rowBytes + own.offset]) : value;
}

std::string ElementTable::textAt(std::size_t row, std::size_t column) const {
    const Scalar scalar = m_columns[column].scalar;
    return m_reference && !isFloating(scalar) ? fmt::format("{:.0f}", at(row, column))
                                              : formatNumber(scalar, at(row, column));
}

std::string ElementTable::nameOfRow(std::size_t row) const {
    Shape indices(m_shape.size());
    for (std::size_t axis = m_shape.size(); axis-- > 0; row /= m_shape[axis])
        indices[axis] = row % m_shape[axis];
    return formatShape(indices, ", ");
}

std::size_t ElementTable::rowNamed(std::string_view text) const {
    text = trimmed(text);
    const std::vector<std::string> indices =
        split(text.starts_with('[') && text.ends_with(']') ? text.substr(1, text.size() - 2) : text);
    const Shape shape = indices.size() == 1 ? Shape{rows()} : m_shape;
    std::size_t row = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const std::optional<std::uint64_t> index =
            indices.size() == shape.size() ? parseCount(indices[axis]) : std::nullopt;
        if (!index || *index >= shape[axis])
            throw Error(
                fmt::format("there is no element {}; the last is {}", excerpt(text), nameOfRow(rows() - 1)));
        row = row * shape[axis] + *index;
    }
    return row;
}

std::vector<double> evaluate(const ElementTable& table, const std::string& expression,
                             const std::vector<std::uint32_t>& rows, const std::stop_token& stop) try {
    mu::Parser parser;
    defineRowLanguage(parser);
    parser.SetExpr(expression);
    std::deque<std::pair<double, std::function<double(std::size_t)>>> variables;
    for (const auto& [name, unset] : mu::varmap_type(parser.GetUsedVar()))
        parser.DefineVar(name, &variables.emplace_back(0, readerOf(table, name)).first);
    parser.Eval();
    if (parser.GetNumResults() != 1)
        throw Error(excerpt(expression) + " must be one value, not a list");

    std::vector<double> values(rows.size());
    for (std::size_t i = 0; i < rows.size() && !stop.stop_requested(); ++i) {
        for (auto& [value, read] : variables)
            value = read(rows[i]);
        values[i] = parser.Eval();
    }
    return values;
} catch (const mu::ParserError& error) {
    const std::string_view token = trimmed(error.GetToken());
    throw Error(fmt::format("{} is no expression{}", excerpt(expression),
                            token.empty() ? "" : ": " + excerpt(token) + " is out of place"));
}

std::vector<std::uint32_t> chooseRows(const ElementTable& table, const RowChoice& choice,
                                      const std::stop_token& stop) {
    std::vector<std::uint32_t> rows(table.rows());
    std::iota(rows.begin(), rows.end(), 0);
    if (!trimmed(choice.filter).empty()) {
        const std::vector<double> holds = evaluate(table, choice.filter, rows, stop);
        std::erase_if(rows, [&](std::uint32_t row) { return holds[row] == 0; });
    }
    if (trimmed(choice.order).empty())
        return rows;
    std::vector<std::pair<double, std::uint32_t>> keyed;
    keyed.reserve(rows.size());
    for (const double key : evaluate(table, choice.order, rows, stop))
        keyed.emplace_back(key, rows[keyed.size()]);
    const auto unordered =
        std::ranges::stable_partition(keyed, [](const auto& each) { return !std::isnan(each.first); });
    if (!stop.stop_requested())
        std::sort(keyed.begin(), unordered.begin());
    std::ranges::transform(keyed, rows.begin(), [](const auto& each) { return each.second; });
    return rows;
}

} // namespace clscope::data
