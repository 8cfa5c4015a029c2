#pragma once

#include "core/instrument/survey.h"

namespace clscope::instrument {

/// The values that an integer can have, both ends included.
struct Interval {
    std::int64_t low = 0;
    std::int64_t high = 0;
};

/// Proves that subscripts are within their arrays, so that those need no check. This keeps private arrays in
/// registers and inner loops free of branches.
class Intervals {
public:
    Intervals(const Survey& survey, const std::array<std::uint64_t, 3>& groupLimit)
        : m_survey(survey), m_groupLimit(groupLimit) {}

    std::optional<Interval> of(const Expr* value);
    /// The values that a `for` loop's counter has in its body.
    std::optional<Interval> ofCounter(const clang::ForStmt* loop, const VarDecl* counter);
    /// Whether an lvalue is sure to lie in the variable that it names.
    bool isInside(const Expr* place);

private:
    std::optional<Interval> compute(const Expr* value);
    std::optional<Interval> ofVariable(const VarDecl* variable, const Expr* use);
    std::optional<Interval> ofCall(const CallExpr* call);
    std::optional<Interval> ofOperator(const clang::BinaryOperator* binary);
    void narrow(Interval& interval, const VarDecl* variable, const Expr* condition);
    bool changesIn(const VarDecl* variable, const Stmt* statement) const;

    const Survey& m_survey;
    std::array<std::uint64_t, 3> m_groupLimit;
    std::unordered_map<const Expr*, std::optional<Interval>> m_known;
};

} // namespace clscope::instrument
