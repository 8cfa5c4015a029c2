#pragma once

#include "core/twin/source.h"

namespace clscope::twin {

enum class Space : std::uint8_t { Private, Global, Constant, Local, Generic };

/// A scalar or vector inside a struct, or an array of them.
struct Field {
    std::string name; ///< "mass", "box.low" or "corners[2].x"
    std::string type; ///< "float4"
    std::uint64_t offset = 0;
    std::uint64_t count = 1;

    auto fields() { return std::tie(name, type, offset, count); }
};

/// A type as the kernel's compiler lays it out.
struct Type {
    std::string name; ///< A struct's own, or else the builtin type's that a typedef stands for.
    std::uint64_t bytes = 0;
    std::uint64_t padding = 0; ///< Bytes that no value uses, such as the fourth component of a float3.
    std::vector<Field> members;

    auto fields() { return std::tie(name, bytes, padding, members); }
};

struct Parameter {
    enum class Kind : std::uint8_t { Value, Pointer, Image, Sampler, Other };

    std::string name;
    Kind kind = Kind::Value;
    Space space = Space::Private;
    Type type; ///< The value's, or what the pointer points to.

    auto fields() { return std::tie(name, kind, space, type); }
};

} // namespace clscope::twin
