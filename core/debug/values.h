#pragma once

#include "core/data/element_type.h"
#include "core/debug/trace.h"

#include <optional>
#include <string>
#include <vector>

/// Bytes as the user's variables and elements, with names and values.
namespace clscope::debug {

/// A type, or an array of it. An extent of zero is not known, as for what a pointer points to.
struct Layout {
    twin::Type type;
    std::vector<std::uint64_t> extents;

    std::uint64_t bytes() const;
    std::string name() const; ///< "float[4][4]"
};

/// The smallest element, field or component that holds some bytes.
struct Part {
    std::string suffix; ///< "[3].position.x"
    Layout layout;
    std::int64_t offset = 0;
};
Part partOf(Layout whole, std::int64_t offset, std::uint64_t bytes);
/// The part that a suffix such as "position.x" or "weights[2]" names. Throws Error with those that there are.
Part partNamed(const Layout& whole, std::string_view suffix);

struct Value {
    enum class Form : std::uint8_t { Unset, Number, Text, List, Struct };

    std::string name;
    std::string type;
    Form form = Form::Unset;
    std::string text = "unset"; ///< That of a long array or struct is cut short.
    data::Number number = 0;
    bool isFloating = false;
    std::vector<Value> parts; ///< Of an array, at most its first 4,096.
    Bytes bytes;              ///< In the whole that it was made from.
};

/// `isSet` has a byte for each of `bytes`, which is zero where that has no value. Empty, all have one.
Value valueOf(std::string name, const Layout& layout, std::string_view bytes, std::string_view isSet = {},
              std::uint64_t offset = 0);

Layout layoutOf(const twin::TracedVariable& variable);
Layout layoutOfObject(const Trace& trace, std::uint32_t object);
/// "in + 17", "&p.mass" or "null", for the value of a pointer that carries its object.
Value pointerValue(const Trace& trace, std::string name, std::string_view bytes);

/// Some bytes of a variable that have no value.
Value unsetValueOf(const Trace& trace, std::uint32_t variable, Bytes bytes);

/// What a record reads, writes, decides or returns, under a name such as "tile[3][4]". Without `part`, all
/// that it reaches.
Value valueOf(const Trace& trace, std::size_t record, std::optional<Bytes> part = {});

} // namespace clscope::debug
