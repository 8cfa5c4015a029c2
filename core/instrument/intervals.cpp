#include "core/instrument/intervals.h"

namespace clscope::instrument {
namespace {

/// Larger values are treated as unknown, so that the arithmetic here can't overflow.
constexpr std::int64_t largestKnown = (1LL << 31) - 1;

std::optional<Interval> valuesOf(const clang::ASTContext& context, QualType type) {
    if (!type->isIntegerType())
        return {};
    const bool isSigned = type->isSignedIntegerOrEnumerationType();
    const std::int64_t high = (1LL << std::min<unsigned>(context.getIntWidth(type) - isSigned, 31)) - 1;
    return Interval{isSigned ? -high - 1 : 0, high};
}

Interval spanning(std::initializer_list<std::int64_t> values) {
    return {std::min(values), std::max(values)};
}

} // namespace

std::optional<Interval> Intervals::of(const Expr* value) {
    value = value->IgnoreParens();
    if (const auto [known, isNew] = m_known.try_emplace(value); !isNew)
        return known->second;
    const std::optional<Interval> possible = valuesOf(m_survey.context, value->getType());
    if (!possible)
        return {};
    std::optional<Interval> found = compute(value);
    if (!found || found->low < possible->low || found->high > possible->high)
        found = possible->high < largestKnown ? possible : std::nullopt;
    return m_known[value] = found;
}

std::optional<Interval> Intervals::compute(const Expr* value) {
    if (Expr::EvalResult constant; value->EvaluateAsInt(constant, m_survey.context)) {
        const llvm::APSInt number = constant.Val.getInt().extend(128);
        if (!number.isSignedIntN(32))
            return {};
        return Interval{number.getSExtValue(), number.getSExtValue()};
    }
    if (const auto* conversion = dyn_cast<clang::CastExpr>(value)) {
        const Expr* from = conversion->getSubExpr();
        if (conversion->getCastKind() == clang::CK_LValueToRValue)
            return variableOf(from) ? ofVariable(variableOf(from), value) : std::nullopt;
        return of(from);
    }
    if (const auto* choice = dyn_cast<clang::ConditionalOperator>(value)) {
        const auto one = of(choice->getTrueExpr()), other = of(choice->getFalseExpr());
        return one && other ? std::optional(spanning({one->low, one->high, other->low, other->high}))
                            : std::nullopt;
    }
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(value))
        return ofOperator(binary);
    return builtinOf(value) == Builtin::None ? std::nullopt : ofCall(cast<CallExpr>(value));
}

std::optional<Interval> Intervals::ofOperator(const clang::BinaryOperator* binary) {
    if (binary->isComparisonOp() || binary->isLogicalOp())
        return Interval{0, 1};
    const auto left = of(binary->getLHS()), right = of(binary->getRHS());
    const bool leftIsNatural = left ? left->low >= 0 : binary->getType()->isUnsignedIntegerType();
    if (right && right->low >= 0 && binary->getOpcode() == clang::BO_And)
        return Interval{0, right->high};
    if (right && right->low > 0 && leftIsNatural && binary->getOpcode() == clang::BO_Rem)
        return Interval{0, right->high - 1};
    if (!left || !right)
        return {};
    const auto [a, b] = *left;
    const auto [c, d] = *right;
    const bool shifts = a >= 0 && c >= 0 && d < 31;
    switch (binary->getOpcode()) {
    case clang::BO_Add: return Interval{a + c, b + d};
    case clang::BO_Sub: return Interval{a - d, b - c};
    case clang::BO_Mul: return spanning({a * c, a * d, b * c, b * d});
    case clang::BO_Div: return c > 0 ? std::optional(spanning({a / c, a / d, b / c, b / d})) : std::nullopt;
    case clang::BO_Shl: return shifts ? std::optional(Interval{a << c, b << d}) : std::nullopt;
    case clang::BO_Shr: return shifts ? std::optional(Interval{a >> d, b >> c}) : std::nullopt;
    default: return {};
    }
}

std::optional<Interval> Intervals::ofCall(const CallExpr* call) {
    const std::string name = calledName(call);
    if (name != "get_local_id" && name != "get_local_size")
        return {};
    const std::optional<Interval> dimension = of(call->getArg(0));
    if (!dimension || dimension->low != dimension->high || dimension->low < 0 || dimension->low > 2)
        return {};
    auto size = static_cast<std::int64_t>(m_groupLimit[dimension->low]);
    if (const auto required = requiredGroupSizeOf(m_survey.kernel))
        size = (*required)[dimension->low];
    if (size == 0)
        return {};
    return name == "get_local_id" ? Interval{0, size - 1} : Interval{1, size};
}

bool Intervals::changesIn(const VarDecl* variable, const Stmt* statement) const {
    return statement && std::ranges::any_of(m_survey.usageOf(variable).changes, [&](const Expr* change) {
               return m_survey.contains(statement, change);
           });
}

std::optional<Interval> Intervals::ofCounter(const clang::ForStmt* loop, const VarDecl* counter) {
    const Expr* start =
        m_survey.usageOf(counter).declaration == loop->getInit() ? counter->getInit() : nullptr;
    if (const auto* store = dyn_cast_or_null<clang::BinaryOperator>(loop->getInit());
        store && store->getOpcode() == clang::BO_Assign && variableOf(store->getLHS()) == counter)
        start = store->getRHS();
    if (!start || !loop->getCond() || !loop->getInc() || changesIn(counter, loop->getBody()) ||
        changesIn(counter, loop->getCond()))
        return {};

    const Expr* step = loop->getInc()->IgnoreParens();
    const auto* unary = dyn_cast<clang::UnaryOperator>(step);
    const auto* binary = dyn_cast<clang::CompoundAssignOperator>(step);
    const std::optional<Interval> first = of(start), by = binary ? of(binary->getRHS()) : Interval{1, 1};
    if (!first || !by || by->low < 1 || (!binary && !(unary && unary->isIncrementDecrementOp())) ||
        variableOf(binary ? binary->getLHS() : unary->getSubExpr()) != counter)
        return {};
    const auto operation = binary                   ? binary->getOpcode()
                           : unary->isIncrementOp() ? clang::BO_AddAssign
                                                    : clang::BO_SubAssign;

    constexpr std::int64_t far = 2 * largestKnown;
    Interval values;
    if (operation == clang::BO_AddAssign)
        values = {first->low, far};
    else if (operation == clang::BO_SubAssign)
        values = {-far, first->high};
    else if ((operation == clang::BO_ShrAssign || operation == clang::BO_DivAssign) && first->low >= 0)
        values = {0, first->high};
    else
        return {};
    narrow(values, counter, loop->getCond());
    // The last step must not wrap around.
    const Interval possible = *valuesOf(m_survey.context, counter->getType());
    if ((operation == clang::BO_AddAssign && values.high + by->high > possible.high) ||
        (operation == clang::BO_SubAssign && values.low - by->high < possible.low))
        return {};
    if (operation == clang::BO_AddAssign && first->low == first->high && by->low == by->high &&
        values.high > values.low)
        values.high -= (values.high - values.low) % by->low;
    return values;
}

/// Applies what a condition that holds says about the variable.
void Intervals::narrow(Interval& interval, const VarDecl* variable, const Expr* condition) {
    const auto* test = dyn_cast<clang::BinaryOperator>(condition->IgnoreParenImpCasts());
    if (test && test->getOpcode() == clang::BO_LAnd) {
        narrow(interval, variable, test->getLHS());
        narrow(interval, variable, test->getRHS());
    }
    if (!test || !test->isComparisonOp() || variableOf(test->getLHS()) != variable)
        return;
    const std::optional<Interval> limit = of(test->getRHS());
    const auto operation = test->getOpcode();
    // A negative number passes for a large one when it is compared as unsigned.
    if (!limit || (interval.low < 0 && test->getLHS()->getType()->isUnsignedIntegerType() &&
                   variable->getType()->isSignedIntegerType()))
        return;
    if (operation == clang::BO_LT || operation == clang::BO_LE || operation == clang::BO_EQ)
        interval.high = std::min(interval.high, limit->high - (operation == clang::BO_LT));
    if (operation == clang::BO_GT || operation == clang::BO_GE || operation == clang::BO_EQ)
        interval.low = std::max(interval.low, limit->low + (operation == clang::BO_GT));
}

std::optional<Interval> Intervals::ofVariable(const VarDecl* variable, const Expr* use) {
    const Usage& usage = m_survey.usageOf(variable);
    const FunctionDecl* function = m_survey.functionOf(use);
    if (usage.addressTaken || usage.inAssembly || m_survey.hasLabels(function) ||
        variable->getType().getAddressSpace() != clang::LangAS::opencl_private)
        return {};

    std::optional<Interval> values;
    const Stmt* stable = nullptr; // The statement in which it does not change, unless it never does.
    const auto* parameter = dyn_cast<clang::ParmVarDecl>(variable);
    if (!usage.changes.empty()) {
        for (const Stmt *inner = use, *outer; !values && (outer = m_survey.parentOf(inner)); inner = outer)
            if (const auto* loop = dyn_cast<clang::ForStmt>(outer); loop && loop->getBody() == inner)
                values = ofCounter(loop, variable), stable = inner;
    } else if (parameter) {
        for (const CallExpr* call : m_survey.callersOf(function)) {
            const unsigned index = parameter->getFunctionScopeIndex();
            const auto given = index < call->getNumArgs() ? of(call->getArg(index)) : std::nullopt;
            if (!given)
                return {};
            values = values ? spanning({values->low, values->high, given->low, given->high}) : given;
        }
    } else if (variable->getInit()) {
        values = of(variable->getInit());
    }
    if (!values)
        return {};
    for (const Stmt *inner = use, *outer; inner != stable && (outer = m_survey.parentOf(inner));
         inner = outer)
        if (const auto* choice = dyn_cast<clang::IfStmt>(outer); choice && choice->getThen() == inner)
            narrow(*values, variable, choice->getCond());
    return values->low <= values->high ? values : std::nullopt;
}

bool Intervals::isInside(const Expr* place) {
    place = place->IgnoreParens();
    if (const Expr* vector = vectorOf(place))
        return !vector->getType()->isPointerType() && isInside(vector);
    if (const auto* member = dyn_cast<clang::MemberExpr>(place))
        return !member->isArrow() && isInside(member->getBase());
    const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(place);
    if (!subscript)
        return !isa<clang::UnaryOperator>(place);
    const Expr* array = subscript->getBase()->IgnoreParenImpCasts();
    const clang::ConstantArrayType* type = m_survey.context.getAsConstantArrayType(array->getType());
    if (!type || !isInside(array))
        return false;
    const std::optional<Interval> index = of(subscript->getIdx());
    return index && index->low >= 0 && type->getSize().ugt(index->high);
}

} // namespace clscope::instrument
