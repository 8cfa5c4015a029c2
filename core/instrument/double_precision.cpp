#include "core/instrument/double_precision.h"

#include "core/instrument/builtins.h"
#include "core/instrument/types.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace clscope::instrument {
namespace {

bool isSingle(QualType type) {
    return builtinName(type).starts_with("float");
}

Code spelledAs(const char* scalar, QualType type) {
    return scalar + (widthOf(type) > 1 ? std::to_string(widthOf(type)) : "");
}

bool hasDoubleForm(const CallExpr* call) {
    static const std::set<std::string_view> names{
        "acos",       "acosh",   "acospi",   "asin",  "asinh",     "asinpi",   "atan",   "atan2", "atanh",
        "atanpi",     "atan2pi", "cbrt",     "ceil",  "clamp",     "copysign", "cos",    "cosh",  "cospi",
        "cross",      "degrees", "distance", "dot",   "erf",       "erfc",     "exp",    "exp2",  "exp10",
        "expm1",      "fabs",    "fdim",     "floor", "fma",       "fmax",     "fmin",   "fmod",  "hypot",
        "ldexp",      "length",  "lgamma",   "log",   "log2",      "log10",    "log1p",  "mad",   "max",
        "maxmag",     "min",     "minmag",   "mix",   "normalize", "pow",      "pown",   "powr",  "radians",
        "remainder",  "rint",    "rootn",    "round", "rsqrt",     "sign",     "sin",    "sinh",  "sinpi",
        "smoothstep", "sqrt",    "step",     "tan",   "tanh",      "tanpi",    "tgamma", "trunc"};
    return names.contains(calledName(call));
}

class Widening {
public:
    explicit Widening(const Survey& survey) : m_survey(survey), m_text(survey.text) {}

    Code program() {
        for (const FunctionDecl* function : m_survey.functions)
            if (!function->hasAttr<clang::OpenCLKernelAttr>())
                widenSignature(*function);
        for (const Stmt* node : m_survey.nodes)
            if (const auto* declarations = dyn_cast<clang::DeclStmt>(node);
                declarations && std::ranges::all_of(declarations->decls(), [this](const clang::Decl* each) {
                    return canWiden(dyn_cast<VarDecl>(each));
                }))
                m_wide.insert(declarations->decl_begin(), declarations->decl_end());

        for (const clang::Decl* declaration : m_survey.context.getTranslationUnitDecl()->decls()) {
            const auto* function = dyn_cast<FunctionDecl>(declaration);
            if (!function || !function->doesThisDeclarationHaveABody())
                continue;
            const Span body{m_text.offsetOf(function->getBody()->getBeginLoc()),
                            m_text.endOf(function->getBody())};
            if (m_survey.reaches(function))
                collectParts(function->getBody(), m_edits);
            else if (m_survey.context.getSourceManager().isInMainFile(function->getLocation()))
                // It may call a function whose types have changed.
                m_edits.push_back(
                    {body, "{" + Code(std::ranges::count(m_text.edited(body, {}), '\n'), '\n') + "}"});
        }
        return m_text.edited({0, m_text.all().size()}, m_edits);
    }

private:
    bool canWiden(const VarDecl* variable) const {
        if (!variable || !isPrivate(variable) ||
            !isSingle(m_survey.context.getBaseElementType(variable->getType())))
            return false;
        const Usage& usage = m_survey.usageOf(variable);
        return !usage.addressTaken && !usage.inAssembly &&
               std::ranges::all_of(usage.mentions, [this](const Expr* place) {
                   while (place && place->getType()->isArrayType())
                       place = dyn_cast<clang::ArraySubscriptExpr>(m_survey.userOf(m_survey.userOf(place)));
                   return place != nullptr;
               });
    }

    Edit typeWidened(clang::TypeLoc place) const {
        while (place.getNextTypeLoc())
            place = place.getNextTypeLoc();
        const std::size_t begin = m_text.offsetOf(place.getBeginLoc());
        return {{begin, m_text.all().find_first_of(" \n", m_text.offsetOf(place.getEndLoc()))},
                spelledAs("double", place.getType())};
    }

    void widenSignature(const FunctionDecl& function) {
        if (isSingle(function.getReturnType()))
            m_wide.insert(&function);
        for (const clang::ParmVarDecl* parameter : function.parameters())
            if (canWiden(parameter))
                m_wide.insert(parameter);
        for (const FunctionDecl* declared : function.redecls()) {
            if (m_wide.contains(&function))
                m_edits.push_back(typeWidened(declared->getFunctionTypeLoc().getReturnLoc()));
            for (unsigned i = 0; i < declared->getNumParams(); ++i)
                if (m_wide.contains(function.getParamDecl(i)))
                    m_edits.push_back(
                        typeWidened(declared->getParamDecl(i)->getTypeSourceInfo()->getTypeLoc()));
        }
    }

    bool isWidePlace(const Expr* place) const {
        place = place->IgnoreParenImpCasts();
        if (const Expr* vector = vectorOf(place))
            return isWidePlace(vector);
        const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(place);
        return subscript ? isWidePlace(subscript->getBase()) : m_wide.contains(variableOf(place));
    }

    /// Whether a value goes where only a `float` will do. Most places convert a scalar by themselves.
    bool needsSingle(const Expr* value) const {
        const Stmt* user = m_survey.parentOf(value);
        if (const auto* call = dyn_cast<CallExpr>(user)) {
            const std::size_t position =
                std::find(call->arg_begin(), call->arg_end(), value) - call->arg_begin();
            return calleeOf(call) ? !m_wide.contains(calleeOf(call)->getParamDecl(position))
                                  : !hasDoubleForm(call);
        }
        if (isa<clang::AsTypeExpr>(user))
            return true;
        const auto* operation = dyn_cast<Expr>(user);
        if (const auto* store = dyn_cast<clang::BinaryOperator>(user); store && store->isAssignmentOp())
            return value->getType()->isVectorType() && !isWidePlace(store->getLHS());
        if (const auto* choice = dyn_cast<clang::ConditionalOperator>(user))
            return choice->getCond()->getType()->isVectorType();
        if (!value->getType()->isVectorType() || isa<clang::ReturnStmt>(user))
            return false;
        const Stmt* outer = user;
        while (isa<clang::InitListExpr>(outer))
            outer = m_survey.parentOf(outer);
        if (const auto* declarations = dyn_cast<clang::DeclStmt>(outer))
            return !m_wide.contains(*declarations->decl_begin());
        return operation && !isSingle(operation->getType());
    }

    void collectParts(const Stmt* node, Edits& edits) const {
        if (const auto* declarations = dyn_cast<clang::DeclStmt>(node);
            declarations && m_wide.contains(*declarations->decl_begin()))
            edits.push_back(
                typeWidened(cast<VarDecl>(*declarations->decl_begin())->getTypeSourceInfo()->getTypeLoc()));
        if (const auto* written = dyn_cast<clang::CStyleCastExpr>(node);
            written && isSingle(written->getType()))
            edits.push_back(typeWidened(written->getTypeInfoAsWritten()->getTypeLoc()));
        if (const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(node);
            literal && isSingle(literal->getType()))
            edits.push_back(typeWidened(literal->getTypeSourceInfo()->getTypeLoc()));

        for (const Stmt* part : partsOf(node)) {
            const auto* value = dyn_cast<Expr>(part);
            if (!value || !isSingle(value->getType()) ||
                isa<clang::InitListExpr, clang::ImplicitValueInitExpr>(value) ||
                (value->isGLValue() && !isa<clang::AsTypeExpr>(node)) || m_survey.isStatement(value)) {
                collectParts(part, edits);
                continue;
            }
            Edits own;
            collectParts(value, own);
            const auto* conversion = dyn_cast<clang::ImplicitCastExpr>(value);
            const bool isScalar = widthOf(value->getType()) == 1 ||
                                  (conversion && conversion->getCastKind() == clang::CK_VectorSplat);
            const Span span = m_text.spanOf(value);
            edits.push_back(
                {span, fmt::format(fmt::runtime(isScalar ? "(({})({}))" : "convert_{}(({}))"),
                                   spelledAs(needsSingle(value) ? "float" : "double", value->getType()),
                                   m_text.edited(span, own))});
        }
    }

    const Survey& m_survey;
    const Text& m_text;
    std::set<const clang::Decl*> m_wide;
    Edits m_edits;
};

} // namespace

twin::Expanded inDoublePrecision(twin::Expanded unit, const Survey& survey) {
    if (!unit.language.empty() && std::ranges::count(unit.language, "cl_khr_fp64") == 0)
        throw Unsupported("the device has no double precision");
    unit.text = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" + Widening(survey).program();
    unit.lines.insert(unit.lines.begin(), twin::Line());
    return unit;
}

} // namespace clscope::instrument
