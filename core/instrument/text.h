#pragma once

#include "core/instrument/clang.h"
#include "core/twin/source.h"

namespace clscope::instrument {

/// OpenCL C.
using Code = std::string;

struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// A replacement of part of the source. An empty span inserts.
struct Edit {
    Span span;
    std::string text;
};
using Edits = std::vector<Edit>;

/// Where the nodes of the tree lie in the preprocessed source.
class Text {
public:
    Text(const clang::ASTContext& context, const twin::Expanded& unit) : m_context(context), m_unit(unit) {}

    std::string_view all() const { return m_unit.text; }
    std::size_t offsetOf(clang::SourceLocation place) const;
    /// Without the parentheses around it.
    Span spanOf(const Expr* expression) const;
    /// Past its closing brace or semicolon.
    std::size_t endOf(const Stmt* statement) const;
    /// The first place in a block where a statement can be added.
    std::size_t startOf(const clang::CompoundStmt* block) const;
    /// The first place in front of a statement that a branch, loop or label holds. A pragma may follow it.
    std::size_t startOfPart(const Stmt* whole, const Stmt* part) const;
    const twin::Line& lineAt(clang::SourceLocation place) const;

    /// As it was written, in parentheses.
    std::string original(const Expr* expression) const;
    /// As it was written. In Clang's tree, the value of a sampler at program scope stands in for its name,
    /// and NVIDIA reads other pixels when it is given that value.
    std::string samplerOf(const CallExpr* call) const;
    /// Throws Unsupported if edits overlap, since one of them would be lost.
    std::string edited(Span span, Edits edits) const;

private:
    const clang::ASTContext& m_context;
    const twin::Expanded& m_unit;
};

} // namespace clscope::instrument
