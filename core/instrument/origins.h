#pragma once

#include "core/instrument/survey.h"
#include "core/twin/signature.h"

namespace clscope::instrument {

/// The last step by which a pointer, or an lvalue, got its object. Arithmetic and casts don't change that.
struct Provenance {
    enum class Kind : std::uint8_t {
        Object,   ///< It is in `variable`.
        Variable, ///< It was copied from the pointer `variable`, whose bounds are kept beside it.
        Member,   ///< It is in the array `expression`, which is a member of a struct.
        Literal,  ///< It is in the string `expression`.
        Choice,   ///< `expression` is a `?:`.
        Call,     ///< `expression` calls one of the program's functions.
        Loaded,   ///< `expression` came from memory or from an integer, so only its value tells.
        Null,
        Unnamed, ///< A compound literal or a temporary.
    };

    Kind kind = Kind::Unnamed;
    const Expr* expression = nullptr;
    const VarDecl* variable = nullptr;
};

/// Which objects each pointer can point into, on any path. Images and samplers are followed the same way.
class Origins {
public:
    /// Variables, and the kernel's parameters for what they point to. A null stands for any object.
    using Set = std::set<const VarDecl*>;

    explicit Origins(const Survey& survey);

    /// Whether it is a pointer whose every change is in plain sight.
    bool isFollowed(const VarDecl* variable) const;
    Provenance stepOfPointer(const Expr* pointer) const;
    Provenance stepOfPlace(const Expr* place) const;

    Set ofPointer(const Expr* pointer) const { return resolve(stepOfPointer(pointer)); }
    Set of(const Access& access) const {
        return access.place ? resolve(stepOfPlace(access.place)) : ofPointer(access.pointer);
    }
    Set ofVariable(const VarDecl* pointer) const;
    /// The memory that an access reaches. It is generic only if its objects lie in several spaces.
    twin::Space spaceReachedBy(const Access& access) const;
    /// Of a variable, or of what one of the kernel's parameters points to.
    twin::Space spaceOfObject(const VarDecl* object) const;

private:
    Set resolve(const Provenance& step) const;
    bool flow(const clang::Decl* target, const Expr* value);
    bool flowThrough(const Stmt* node);

    const Survey& m_survey;
    std::map<const clang::Decl*, Set> m_held; ///< By a variable, or by a function's result.
};

} // namespace clscope::instrument
