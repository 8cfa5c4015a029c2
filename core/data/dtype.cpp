#include "core/data/dtype.h"

#include "core/base/error.h"
#include "core/base/units.h"
#include "core/base/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace clscope::data {
namespace {

constexpr std::array<std::string_view, scalarCount> dtypeCodes{"i1", "u1", "i2", "u2", "i4", "u4",
                                                               "i8", "u8", "f2", "f4", "f8"};

/// Reads the Python literal that describes a record.
class RecordReader {
public:
    explicit RecordReader(std::string_view text) : m_rest(text) {}

    StructType record(int depth) {
        if (depth > maxDepth)
            throw Error("its records are nested too deeply");
        StructType whole;
        for (expect('['); !take(']'); take(','))
            addField(whole, depth);
        return whole;
    }

private:
    static constexpr int maxDepth = 16;
    static constexpr std::size_t maxFields = 4096;
    static constexpr std::size_t maxNameBytes = 1024;

    [[noreturn]] static void refuse() { throw Error("the fields in its header are unreadable"); }

    bool take(char mark) {
        m_rest = trimmed(m_rest);
        const bool found = m_rest.starts_with(mark);
        m_rest.remove_prefix(found ? 1 : 0);
        return found;
    }

    void expect(char mark) {
        if (!take(mark))
            refuse();
    }

    std::string quoted() {
        const char quote = take('"') ? '"' : '\'';
        if (quote == '\'')
            expect(quote);
        std::size_t end = 0;
        while (end < m_rest.size() && m_rest[end] != quote)
            end += m_rest[end] == '\\' ? 2 : 1;
        if (end >= m_rest.size() || end > maxNameBytes)
            refuse();
        std::string text(m_rest.substr(0, end));
        m_rest.remove_prefix(end + 1);
        return text;
    }

    /// A field with a title is named by a pair, of which the name is the second.
    std::string name() {
        if (!take('('))
            return quoted();
        quoted();
        expect(',');
        std::string text = quoted();
        expect(')');
        return text;
    }

    /// The number of items in the shape that may end a field.
    std::uint64_t count() {
        Shape shape{1};
        if (take(',') && take('(')) {
            for (; !take(')'); take(',')) {
                const std::string_view digits = m_rest.substr(0, m_rest.find_first_of(",)"));
                if (!parseCount(digits))
                    refuse();
                shape.push_back(*parseCount(digits));
                m_rest.remove_prefix(digits.size());
            }
        }
        return bytesOf({Scalar::UChar}, shape);
    }

    /// A type that is no record, as a record of one field without a name.
    static StructType plain(std::string_view code) {
        if (code.starts_with('>'))
            throw Error("its records hold big-endian numbers; convert them with astype");
        code.remove_prefix(code.find_first_of("<|=") == 0 ? 1 : 0);
        StructType::Field field;
        if (code.starts_with('V') || code.starts_with('S'))
            field = {.type = {code[0] == 'S' ? Scalar::Char : Scalar::UChar},
                     .count = parseCount(code.substr(1)).value_or(0)};
        else
            field.type = parseDtype(code);
        return {bytesOf(field.type, {field.count}), {field}};
    }

    void addField(StructType& whole, int depth) {
        expect('(');
        const std::string own = name();
        expect(',');
        const bool nested = trimmed(m_rest).starts_with('[');
        const StructType item = nested ? record(depth + 1) : plain(quoted());
        const std::uint64_t items = count();
        expect(')');
        const std::uint64_t start = whole.bytes;
        whole.bytes = bytesOf({Scalar::UChar}, {start + bytesOf({Scalar::UChar}, {items, item.bytes})});
        if (own.empty() || item.fields.empty()) // Padding has no name.
            return;
        if (whole.fields.size() + (nested ? items * item.fields.size() : 1) > maxFields)
            throw Error(
                fmt::format("its records have more than the limit of {}", counted(maxFields, "field")));
        if (!nested)
            return whole.fields.push_back({own, start, item.fields[0].type, items * item.fields[0].count});
        for (std::uint64_t index = 0; index < items; ++index)
            for (const StructType::Field& field : item.fields)
                whole.fields.push_back(
                    {fmt::format("{}{}.{}", own, items > 1 ? fmt::format("[{}]", index) : "", field.name),
                     start + index * item.bytes + field.offset, field.type, field.count});
    }

    std::string_view m_rest;
};

} // namespace

ElementType parseDtype(std::string_view code) {
    if (code == "b1")
        return {Scalar::UChar};
    if (code == "c8" || code == "c16")
        return {code == "c8" ? Scalar::Float : Scalar::Double, 2};
    const auto* found = std::ranges::find(dtypeCodes, code);
    if (found == dtypeCodes.end())
        throw Error(fmt::format("its dtype {} has no OpenCL type; convert it with astype", excerpt(code)));
    return {static_cast<Scalar>(found - dtypeCodes.begin())};
}

std::string formatDtype(Scalar scalar) {
    return fmt::format("'{}{}'", bytesOf(scalar) == 1 ? '|' : '<',
                       dtypeCodes[static_cast<std::size_t>(scalar)]);
}

StructType parseRecordDtype(std::string_view text) {
    StructType record = RecordReader(text).record(0);
    if (record.fields.empty())
        throw Error("its records have no fields");
    return record;
}

} // namespace clscope::data
