#include "core/instrument/origins.h"

#include "core/instrument/types.h"

namespace clscope::instrument {
namespace {

using Step = Provenance::Kind;

bool isReference(QualType type) {
    return type->isPointerType() || type->isImageType() || type->isSamplerT();
}

bool liesInVariable(const clang::MemberExpr* member) {
    const auto* outer = dyn_cast<clang::MemberExpr>(member->getBase()->IgnoreParens());
    return !member->isArrow() && (outer ? liesInVariable(outer) : variableOf(member->getBase()) != nullptr);
}

/// The last member of a struct may be declared with one element, or none, and allocated longer.
bool hasOwnBounds(const Expr* array) {
    const auto* member = dyn_cast<clang::MemberExpr>(array->IgnoreParens());
    const auto* field = member ? dyn_cast<clang::FieldDecl>(member->getMemberDecl()) : nullptr;
    if (!field || field->getParent()->isUnion() || !member->isGLValue())
        return false;
    const auto fields = field->getParent()->fields();
    const auto* type = field->getASTContext().getAsConstantArrayType(field->getType());
    return field->getFieldIndex() + 1 < std::distance(fields.begin(), fields.end()) ||
           (type && (type->getSize().ugt(1) || liesInVariable(member)));
}

} // namespace

Origins::Origins(const Survey& survey) : m_survey(survey) {
    for (const clang::ParmVarDecl* parameter : survey.kernel.parameters())
        m_held[parameter] = {parameter};
    for (bool grew = true; grew;) {
        grew = false;
        for (const Stmt* node : survey.nodes)
            grew |= flowThrough(node);
    }
}

bool Origins::flow(const clang::Decl* target, const Expr* value) {
    if (!target || !value || !isReference(value->getType()))
        return false;
    const Set origins = ofPointer(value);
    Set& held = m_held[target];
    const std::size_t before = held.size();
    held.insert(origins.begin(), origins.end());
    return held.size() > before;
}

bool Origins::flowThrough(const Stmt* node) {
    bool grew = false;
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(node)) {
        for (const clang::Decl* declaration : declarations->decls())
            if (const auto* variable = dyn_cast<VarDecl>(declaration))
                grew |= flow(variable, variable->getInit());
    } else if (const auto* store = dyn_cast<clang::BinaryOperator>(node);
               store && store->getOpcode() == clang::BO_Assign) {
        grew = flow(variableOf(store->getLHS()), store->getRHS());
    } else if (const auto* result = dyn_cast<clang::ReturnStmt>(node)) {
        grew = flow(m_survey.functionOf(node), result->getRetValue());
    } else if (const FunctionDecl* callee = calleeOf(node)) {
        const auto* call = cast<CallExpr>(node);
        for (unsigned i = 0; i < std::min(call->getNumArgs(), callee->getNumParams()); ++i)
            grew |= flow(callee->getParamDecl(i), call->getArg(i));
    }
    return grew;
}

bool Origins::isFollowed(const VarDecl* variable) const {
    if (!variable || !variable->getType()->isPointerType() || !variable->hasLocalStorage() ||
        spaceOf(variable->getType()) != twin::Space::Private)
        return false;
    const Usage& usage = m_survey.usageOf(variable);
    return !usage.addressTaken && !usage.inAssembly &&
           !(variable->getInit() && isa<clang::InitListExpr>(variable->getInit()));
}

Provenance Origins::stepOfPointer(const Expr* pointer) const {
    pointer = pointer->IgnoreParens();
    if (const VarDecl* variable = variableOf(pointer); variable && !pointer->getType()->isPointerType())
        return {isa<clang::ParmVarDecl>(variable) ? Step::Variable : Step::Object, pointer, variable};
    if (const auto* conversion = dyn_cast<clang::CastExpr>(pointer)) {
        const Expr* from = conversion->getSubExpr();
        if (conversion->getCastKind() == clang::CK_NullToPointer)
            return {Step::Null};
        if (isa<clang::StringLiteral>(from->IgnoreParens()))
            return {Step::Literal, pointer};
        if (conversion->getCastKind() == clang::CK_ArrayToPointerDecay)
            return hasOwnBounds(from) ? Provenance{Step::Member, from->IgnoreParens()} : stepOfPlace(from);
        if (conversion->getCastKind() != clang::CK_LValueToRValue && from->getType()->isPointerType())
            return stepOfPointer(from);
    }

    const Expr* variable = pointer;
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(pointer)) {
        if (unary->getOpcode() == clang::UO_AddrOf)
            return stepOfPlace(unary->getSubExpr());
        variable = unary->isIncrementDecrementOp() ? unary->getSubExpr() : pointer;
    } else if (const auto* binary = dyn_cast<clang::BinaryOperator>(pointer)) {
        if (!binary->isAssignmentOp())
            return stepOfPointer(binary->isCommaOp() || !binary->getLHS()->getType()->isPointerType()
                                     ? binary->getRHS()
                                     : binary->getLHS());
        variable = binary->getLHS();
    }
    if (const auto* call = dyn_cast<CallExpr>(pointer); call && builtinOf(call) == Builtin::Harmless)
        return stepOfPointer(call->getArg(0)); // to_global and its like
    if (isFollowed(variableOf(variable)))
        return {Step::Variable, pointer, variableOf(variable)};
    if (isa<clang::ConditionalOperator>(pointer))
        return {Step::Choice, pointer};
    return {calleeOf(pointer) ? Step::Call : Step::Loaded, pointer};
}

Provenance Origins::stepOfPlace(const Expr* place) const {
    place = place->IgnoreParens();
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(place); name && variableOf(name))
        return {Step::Object, place, variableOf(name)};
    const Expr* base = vectorOf(place);
    if (const auto* member = dyn_cast<clang::MemberExpr>(place))
        base = member->getBase();
    else if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(place); subscript && !base)
        base = subscript->getBase();
    else if (const auto* unary = dyn_cast<clang::UnaryOperator>(place);
             unary && unary->getOpcode() == clang::UO_Deref)
        base = unary->getSubExpr();
    if (!base)
        return {};
    return base->getType()->isPointerType() ? stepOfPointer(base) : stepOfPlace(base);
}

Origins::Set Origins::ofVariable(const VarDecl* pointer) const {
    const auto found = m_held.find(pointer);
    return found == m_held.end() ? Set() : found->second;
}

twin::Space Origins::spaceOfObject(const VarDecl* object) const {
    const bool isArgument = isa<clang::ParmVarDecl>(object) && object->getDeclContext() == &m_survey.kernel;
    const QualType type = object->getType();
    return spaceOf(isArgument && type->isPointerType() ? type->getPointeeType() : type);
}

twin::Space Origins::spaceReachedBy(const Access& access) const {
    // A component's type has no address space, so its vector's is taken.
    const Expr* whole = access.place ? access.place : access.pointer;
    bool isPointer = !access.place;
    for (const Expr* vector; !isPointer && (vector = vectorOf(whole)); whole = vector)
        isPointer = vector->getType()->isPointerType();
    const twin::Space declared = spaceOf(isPointer ? whole->getType()->getPointeeType() : whole->getType());
    std::set<twin::Space> spaces;
    for (const VarDecl* origin : declared == twin::Space::Generic ? of(access) : Set())
        spaces.insert(origin ? spaceOfObject(origin) : declared);
    return spaces.size() == 1 ? *spaces.begin() : declared;
}

Origins::Set Origins::resolve(const Provenance& step) const {
    switch (step.kind) {
    case Step::Object:
        // A pointer parameter stands for what it points to, and not for the variable that holds it.
        if (step.variable->getType()->isPointerType() && isa<clang::ParmVarDecl>(step.variable))
            return {};
        return {step.variable};
    case Step::Variable: return ofVariable(step.variable);
    case Step::Member: return resolve(stepOfPlace(step.expression));
    case Step::Choice: {
        const auto* choice = cast<clang::ConditionalOperator>(step.expression);
        Set both = ofPointer(choice->getTrueExpr());
        both.merge(ofPointer(choice->getFalseExpr()));
        return both;
    }
    case Step::Call: {
        const auto found = m_held.find(calleeOf(step.expression));
        return found == m_held.end() ? Set() : found->second;
    }
    case Step::Loaded: return {nullptr};
    case Step::Null:
    case Step::Literal:
    case Step::Unnamed: return {};
    }
    return {};
}

} // namespace clscope::instrument
