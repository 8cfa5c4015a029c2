#pragma once

#include "core/instrument/draft.h"
#include "core/twin/steps.h"

#include <map>
#include <optional>
#include <vector>

namespace clscope::instrument {

/// Fills the tables of a tracing twin: its points with what their values are computed from, its variables
/// and its loops.
class Points {
public:
    using Kind = twin::Point::Kind;

    explicit Points(Draft& draft);

    /// The point of a node, which is made at the first call. `key` tells several of one node apart.
    std::uint32_t of(const Stmt* node, Kind kind, const void* key = nullptr);
    /// A reference lasts until the next point is made.
    twin::Point& operator[](std::uint32_t index) { return m_steps.points[index]; }

    /// Whether a step begins with the node.
    bool isStep(const Stmt* node) const;
    /// Whether a loop can have more than one round, as `do { } while (0)` can't.
    bool repeats(const Stmt* loop) const { return m_loops.contains(loop); }
    /// Whether a read writes a record. One of a variable by its name does so only if it may be passed over.
    bool isRecorded(const Access& read) const;

    /// The variable's index, if a trace shows it.
    std::optional<std::uint32_t> variableOf(const VarDecl* variable) const;
    std::uint32_t lineAt(clang::SourceLocation place);
    void setType(std::uint32_t point, QualType type);
    /// Says what the point's value is computed from. `isPartwise` as in twin::Input.
    void addInputs(std::uint32_t point, const Expr* value, bool isPartwise = true);
    /// Adds what an access found in its place, as `+=` needs.
    void addOldValue(std::uint32_t point, const Access& access);
    void addAddressInputs(std::uint32_t point, const Expr* place);

    /// Call it when all objects have their numbers.
    void conclude();

private:
    void addVariable(const VarDecl* variable, const FunctionDecl* function, std::uint32_t& scope);
    void addScopes(const Stmt* node, std::uint32_t& scope);
    std::uint32_t loopAround(const Stmt* node) const;
    /// The bytes of a private variable that a place is, if the code alone tells them.
    std::optional<twin::Input> namedPartOf(const Expr* place) const;
    void gather(const Stmt* node, bool isPartwise, std::vector<twin::Input>& inputs);

    Draft& m_draft;
    const Survey& m_survey;
    twin::Steps& m_steps;
    std::map<std::tuple<const Stmt*, Kind, const void*>, std::uint32_t> m_points;
    std::map<const VarDecl*, std::uint32_t> m_variables;
    std::map<const Stmt*, std::uint32_t> m_scopes;
    std::map<const Stmt*, std::uint32_t> m_loops;
    std::map<const twin::Line*, std::uint32_t> m_lines;
    std::map<const clang::Type*, std::uint32_t> m_types;
};

} // namespace clscope::instrument
