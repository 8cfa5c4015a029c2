#include "core/instrument/parameter_offsets.h"

namespace clscope::instrument {
namespace {

/// Finds the kernel's parameters that are added to an address as a term that all work-items share. In
/// a[start + y * width + x] that is `start`, and not `width`.
class OffsetFinder {
public:
    using Parameters = std::set<std::uint32_t>;

    explicit OffsetFinder(const Survey& survey) : m_survey(survey) {}

    Parameters of(const Access& access) {
        if (access.place)
            return ofPlace(access.place).parameters;
        Term term = ofValue(access.pointer);
        // vload4() and its like take an offset in front of the pointer.
        if (const Builtin builtin = builtinOf(access.operation);
            builtin == Builtin::Load || builtin == Builtin::Store)
            if (const auto* call = cast<CallExpr>(access.operation); call->getNumArgs() >= 2)
                term = sum(term, ofValue(call->getArg(call->getNumArgs() - 2)));
        return term.parameters;
    }

private:
    struct Term {
        bool isFixed = false; ///< It is made of constants and parameters alone.
        Parameters parameters;
    };

    static Term sum(Term one, const Term& other) {
        one.isFixed &= other.isFixed;
        one.parameters.insert(other.parameters.begin(), other.parameters.end());
        return one;
    }

    /// A fixed factor of something that varies is a stride.
    static Term product(const Term& one, const Term& other) {
        return one.isFixed == other.isFixed ? sum(one, other) : one.isFixed ? other : one;
    }

    Term ofOperator(const clang::BinaryOperator* binary) {
        Term left = ofValue(binary->getLHS()), right = ofValue(binary->getRHS());
        switch (binary->getOpcode()) {
        case clang::BO_Add:
        case clang::BO_AddAssign: return sum(left, right);
        case clang::BO_Assign:
        case clang::BO_Comma: return right;
        // `n - i` walks the same elements backwards.
        case clang::BO_Sub: return !right.isFixed ? Term() : left.isFixed ? sum(left, right) : left;
        case clang::BO_Mul:
        case clang::BO_Div:
        case clang::BO_Shl:
        case clang::BO_Shr: return product(left, right);
        default: return left.isFixed && right.isFixed ? sum(left, right) : Term();
        }
    }

    Term ofCall(const CallExpr* call) {
        if (builtinOf(call) == Builtin::Multiply24 && call->getNumArgs() >= 2) {
            const Term scaled = product(ofValue(call->getArg(0)), ofValue(call->getArg(1)));
            return call->getNumArgs() > 2 ? sum(scaled, ofValue(call->getArg(2))) : scaled;
        }
        const FunctionDecl* callee = calleeOf(call);
        if (!callee)
            return {};
        return remembered(callee, [&] {
            Term results{true};
            for (const Stmt* node : m_survey.within(callee->getBody(), false))
                if (const auto* result = dyn_cast<clang::ReturnStmt>(node); result && result->getRetValue())
                    results = sum(results, ofValue(result->getRetValue()));
            return results;
        });
    }

    /// Of every value that it is given, on any path.
    Term ofVariable(const VarDecl* variable) {
        const QualType type = variable->getType();
        const auto* parameter = dyn_cast<clang::ParmVarDecl>(variable);
        Term term = variable->getInit() ? ofValue(variable->getInit()) : Term{!type->isArrayType()};
        if (parameter && parameter->getDeclContext() == &m_survey.kernel) {
            term.isFixed = !type->isPointerType();
            if (type->hasIntegerRepresentation() || type->isRecordType())
                term.parameters = {parameter->getFunctionScopeIndex()};
        } else if (const auto* function = dyn_cast<FunctionDecl>(variable->getDeclContext());
                   parameter && function && m_survey.reaches(function)) {
            for (const CallExpr* call : m_survey.callersOf(function))
                if (parameter->getFunctionScopeIndex() < call->getNumArgs())
                    term = sum(term, ofValue(call->getArg(parameter->getFunctionScopeIndex())));
        }
        for (const Expr* change : m_survey.usageOf(variable).changes) {
            const auto* binary = dyn_cast<clang::BinaryOperator>(change);
            // What a loop adds is a stride, and so is what it multiplies by.
            const bool sets = binary && binary->getOpcode() == clang::BO_Assign,
                       moves = binary && binary->getOpcode() == clang::BO_AddAssign && !isInLoop(change);
            term = sum(term, sets || moves ? ofValue(binary->getRHS()) : Term());
        }
        return term;
    }

    bool isInLoop(const Stmt* node) const {
        return node && (isLoop(node) || isInLoop(m_survey.parentOf(node)));
    }

    Term ofValue(const Expr* value) {
        value = value->IgnoreParenCasts();
        if (const VarDecl* variable = variableOf(value))
            return remembered(variable, [&] { return ofVariable(variable); });
        if (const auto* binary = dyn_cast<clang::BinaryOperator>(value))
            return ofOperator(binary);
        if (const auto* call = dyn_cast<CallExpr>(value))
            return ofCall(call);
        if (const auto* choice = dyn_cast<clang::ConditionalOperator>(value))
            return sum(ofValue(choice->getTrueExpr()), ofValue(choice->getFalseExpr()));
        const auto* unary = dyn_cast<clang::UnaryOperator>(value);
        if (unary && unary->getOpcode() != clang::UO_Deref)
            return unary->getOpcode() == clang::UO_AddrOf ? ofPlace(unary->getSubExpr())
                                                          : ofValue(unary->getSubExpr());
        // A part of a struct or vector that is passed by value counts as the whole.
        if (value->isGLValue())
            return value->getType()->isArrayType() || ofPlace(value).isFixed ? ofPlace(value) : Term();
        return {value->isEvaluatable(m_survey.context)};
    }

    Term ofPlace(const Expr* place) {
        place = place->IgnoreParens();
        if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(place))
            return sum(ofValue(subscript->getBase()), ofValue(subscript->getIdx()));
        const Expr* base = vectorOf(place);
        if (const auto* member = dyn_cast<clang::MemberExpr>(place))
            base = member->getBase();
        else if (const auto* unary = dyn_cast<clang::UnaryOperator>(place))
            base = unary->getSubExpr();
        if (!base)
            return {};
        return base->getType()->isPointerType() || variableOf(base) ? ofValue(base) : ofPlace(base);
    }

    /// What depends on itself, as a loop's counter does, varies.
    Term remembered(const clang::Decl* declaration, const std::function<Term()>& find) {
        if (m_known.try_emplace(declaration).second)
            m_known[declaration] = find();
        return m_known[declaration];
    }

    const Survey& m_survey;
    std::map<const clang::Decl*, Term> m_known;
};

} // namespace

std::vector<std::vector<std::uint32_t>> offsetsOfParameters(const Survey& survey, const Origins& origins) {
    OffsetFinder finder(survey);
    std::map<const VarDecl*, OffsetFinder::Parameters> inEveryAccess;
    for (const Access& access : survey.accesses) {
        for (const VarDecl* object : origins.of(access)) {
            if (!object || !object->getType()->isPointerType())
                continue;
            const OffsetFinder::Parameters found = finder.of(access);
            std::erase_if(inEveryAccess.try_emplace(object, found).first->second,
                          [&](std::uint32_t parameter) { return !found.contains(parameter); });
        }
    }
    std::vector<std::vector<std::uint32_t>> offsets;
    for (const clang::ParmVarDecl* parameter : survey.kernel.parameters())
        offsets.emplace_back(inEveryAccess[parameter].begin(), inEveryAccess[parameter].end());
    return offsets;
}

} // namespace clscope::instrument
