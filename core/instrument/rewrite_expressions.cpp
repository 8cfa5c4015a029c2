#include "core/instrument/rewriter.h"
#include "core/instrument/types.h"

namespace clscope::instrument {
namespace {

using SiteKind = twin::Site::Kind;

bool isInPackedStruct(const Expr* place) {
    place = place->IgnoreParenImpCasts();
    if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(place))
        return subscript->getBase()->IgnoreParenImpCasts()->getType()->isArrayType() &&
               isInPackedStruct(subscript->getBase());
    const auto* member = dyn_cast<clang::MemberExpr>(place);
    const auto* field = member ? dyn_cast<clang::FieldDecl>(member->getMemberDecl()) : nullptr;
    return field &&
           (field->hasAttr<clang::PackedAttr>() || field->getParent()->hasAttr<clang::PackedAttr>() ||
            field->getParent()->hasAttr<clang::MaxFieldAlignmentAttr>() ||
            (!member->isArrow() && isInPackedStruct(member->getBase())));
}

/// The components of the whole vector that a chain of swizzles picks.
std::vector<unsigned> componentsOf(const clang::ExtVectorElementExpr* swizzle) {
    llvm::SmallVector<std::uint32_t> own;
    swizzle->getEncodedElementAccess(own);
    std::vector<unsigned> components(own.begin(), own.end());
    if (const auto* inner = dyn_cast<clang::ExtVectorElementExpr>(swizzle->getBase()->IgnoreParens())) {
        const std::vector<unsigned> picked = componentsOf(inner);
        for (unsigned& component : components)
            component = picked[std::min<std::size_t>(component, picked.size() - 1)];
    }
    return components;
}

void addBits(const clang::ASTContext& context, const std::string& value, QualType type,
             std::vector<std::string>& parts) {
    constexpr std::size_t mostParts = 16;
    if (parts.size() >= mostParts)
        return;
    if (const auto* vector = type->getAs<clang::VectorType>()) {
        for (unsigned i = 0; i < vector->getNumElements(); ++i)
            addBits(context, fmt::format("{}.s{:x}", value, i), vector->getElementType(), parts);
    } else if (const auto* array = context.getAsConstantArrayType(type)) {
        for (std::size_t i = 0; i < mostParts && array->getSize().ugt(i); ++i)
            addBits(context, fmt::format("{}[{}]", value, i), array->getElementType(), parts);
    } else if (const clang::RecordDecl* record = type->getAsRecordDecl()) {
        for (const clang::FieldDecl* field : record->fields())
            addBits(context, field->getName().empty() ? value : value + "." + field->getNameAsString(),
                    field->getType(), parts);
    } else if (type->isRealFloatingType()) {
        const std::uint64_t bytes = bytesOf(context, type);
        parts.push_back(fmt::format("as_{}({})",
                                    bytes == 8   ? "ulong"
                                    : bytes == 4 ? "uint"
                                                 : "ushort",
                                    value));
    } else if (type->isIntegerType()) {
        parts.push_back(value);
    } else if (type->isPointerType()) {
        parts.push_back("(size_t)" + value);
    }
}

} // namespace

std::string bitsOf(const clang::ASTContext& context, const std::string& value, QualType type) {
    std::vector<std::string> parts;
    addBits(context, value, type, parts);
    std::string bits = "0UL";
    for (const std::string& part : parts)
        bits = fmt::format("({} * 31 + (ulong){})", bits, part);
    return bits;
}

Rewriter::Code Rewriter::newName() {
    return fmt::format("_cs_{}", ++m_names);
}

Rewriter::Code Rewriter::checked(const Expr* expression) {
    Edits edits;
    collect(expression, edits);
    return "(" + m_text.edited(m_text.spanOf(expression), edits) + ")";
}

Rewriter::Code Rewriter::partsChecked(const Expr* expression) {
    Edits edits;
    collectParts(expression, edits);
    return "(" + m_text.edited(m_text.spanOf(expression), edits) + ")";
}

/// Arrays decay, and qualifiers go. For other than numbers it is the type before any implicit conversion.
Rewriter::Code Rewriter::typeOf(const Expr* value) const {
    const Code name = builtinName(value->getType());
    return name.empty() ? fmt::format("__typeof__(((void)0, {}))", m_text.original(value)) : name;
}

Rewriter::Code Rewriter::hold(const Expr* value, Code& statements) {
    Code name = newName();
    statements += fmt::format("{} {} = {}; ", typeOf(value), name, checked(value));
    return name;
}

std::optional<Rewriter::Code> Rewriter::rewriteOperation(const Expr* expression) {
    if (const auto* call = dyn_cast<CallExpr>(expression))
        return calleeOf(call) ? rewriteCall(call) : rewriteBuiltin(call);
    for (const Access& access : accessesOf(expression)) {
        if (needsCheck(access))
            return rewriteMemoryAccess(access);
        if (const VarDecl* variable = wholeVariableOf(access.place))
            if (std::optional<Code> code = rewriteVariableAccess(access, variable))
                return code;
    }
    return rewriteFloatOperation(expression);
}

bool Rewriter::needsCheck(const Access& access) {
    if (!isPlainData(access.place->getType()) ||
        m_origins.stepOfPlace(access.place).kind == Provenance::Kind::Unnamed)
        return false;
    if (!m_intervals.isInside(access.place))
        return true;
    if (m_blocks)
        return !note(access.place, "").empty();
    const Origins::Set origins = m_origins.of(access);
    return m_request.inspects && std::ranges::any_of(origins, [this](const VarDecl* origin) {
               return origin &&
                      (spaceOf(origin->getType()) == twin::Space::Local || m_initialization.isMarked(origin));
           });
}

std::optional<Rewriter::Code> Rewriter::rewriteVariableAccess(const Access& access, const VarDecl* variable) {
    const auto* store = dyn_cast<clang::BinaryOperator>(access.operation);
    const bool movesPointer =
        store && store->getOpcode() == clang::BO_Assign && m_origins.isFollowed(variable);
    const bool isFlagged = m_initialization.isFlagged(variable);
    const bool mayBeUnset = isFlagged && !m_initialization.isSurelySet(variable, access.operation);
    if (!movesPointer && !(isFlagged && access.writes) && !mayBeUnset)
        return {};

    Code code = access.writes ? "" : checked(access.place);
    if (movesPointer)
        code = fmt::format("({} = {})", variable->getNameAsString(),
                           remember(store->getRHS(), typeOf(access.place), companionOf(variable)));
    else if (const std::optional<Code> watched = rewriteFloatOperation(access.operation))
        code = *watched;
    else if (access.writes)
        code = partsChecked(access.operation);
    Code check;
    if (mayBeUnset && access.reads)
        check = fmt::format("_cs_check(_cs, _cs_deep, !{}, _CS_FAULT({}, _CS_UNWRITTEN, {}u), 0); ",
                            flagOf(variable), siteOf(access.place, SiteKind::Read, access.place->getType()),
                            objectOf(variable));
    const Code result = newName();
    return fmt::format("({{ {}{} {} = {}; {}{}; }})", check, typeOf(access.place), result, code,
                       isFlagged && access.writes ? flagOf(variable) + " = true; " : "", result);
}

/// Evaluates the right side first, as Clang does. A product stays one with the sum, which may be fused.
Rewriter::Code Rewriter::storedValue(const clang::BinaryOperator* store, Code& statements,
                                     Operands& operands) {
    const Expr* value = store->getRHS();
    if (watchesUpdate(store))
        return holdLeaves(value, statements, operands);
    const auto* product = dyn_cast<clang::BinaryOperator>(value->IgnoreParens());
    if (store->isCompoundAssignmentOp() && product && product->getOpcode() == clang::BO_Mul) {
        const Code left = hold(product->getLHS(), statements);
        return left + " * " + hold(product->getRHS(), statements);
    }
    Code name = newName();
    statements +=
        fmt::format("{} {} = {}; ", typeOf(store->isCompoundAssignmentOp() ? value : store->getLHS()), name,
                    mayDivideByZero(store) ? checkedDivisor(store) : checked(value));
    return name;
}

Rewriter::Code Rewriter::rewriteMemoryAccess(const Access& access) {
    Code statements;
    const auto* store = dyn_cast<clang::BinaryOperator>(access.operation);
    const Code bounds = boundsOf(m_origins.stepOfPlace(access.place));
    Operands operands;
    const Code value = store ? storedValue(store, statements, operands) : "";

    // A component has no address, so the whole vector's is taken.
    const Expr* whole = access.place->IgnoreParens();
    Code selector, index;
    bool isPointer = false;
    for (const Expr* vector; !isPointer && (vector = vectorOf(whole)); whole = vector->IgnoreParens()) {
        if (const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(whole))
            selector.insert(0, "." + swizzle->getAccessor().getName().str());
        else
            selector.insert(
                0, "[" + (index = hold(cast<clang::ArraySubscriptExpr>(whole)->getIdx(), statements)) + "]");
        isPointer = vector->getType()->isPointerType();
    }
    const QualType type = isPointer ? whole->getType()->getPointeeType() : whole->getType();
    Code lanes = "0xffff";
    if (!selector.empty()) {
        const unsigned width = 16 * bytesOf(m_context, type->castAs<clang::VectorType>()->getElementType()) /
                               bytesOf(m_context, type);
        const unsigned first = (1U << width) - 1;
        unsigned mask = 0;
        if (const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(access.place->IgnoreParens()))
            for (const unsigned component : componentsOf(swizzle))
                mask |= first << component * width;
        lanes = index.empty() ? std::to_string(mask)
                              : fmt::format("({}u << {} * {} & 0xffff)", first, index, width);
    }

    const bool isPacked = !isPointer && isInPackedStruct(whole);
    const Code pointer = newName(), result = newName(), allowed = newName(),
               place = fmt::format("(*{}){}", pointer, selector);
    statements +=
        fmt::format("typedef __typeof__({}{}){} {}_t; ", isPointer ? "*" : "", m_text.original(whole),
                    isPacked ? " __attribute__((aligned(1)))" : "", pointer);
    statements += fmt::format("{0}_t* {0} = {1}{2}; ", pointer, isPointer ? "" : "&", checked(whole));
    const SiteKind kind = !access.writes ? SiteKind::Read : access.reads ? SiteKind::Update : SiteKind::Write;
    const std::uint32_t site = siteOf(access.place, kind, type);
    m_twin.sites[site].alignment = isPacked ? 1 : m_context.getTypeAlignInChars(type).getQuantity();
    statements += fmt::format(
        "bool {} = {}; ", allowed,
        permission(access, bounds, addressOf(pointer, spaceOf(type)), fmt::format("sizeof(*{})", pointer),
                   site, lanes, access.reads ? "0" : bitsOf(m_context, value, access.place->getType())));
    if (!access.reads)
        return fmt::format("({{ {}if ({}) {} = {}; {}; }})", statements, allowed, place, value, value);

    statements += fmt::format("{0} {1}_zero = {2}, {1} = {3} ? {4} : {1}_zero; ", typeOf(access.place),
                              result, zeroOf(access.place->getType()), allowed, place);
    if (!access.writes)
        return fmt::format("({{ {}{}; }})", statements, result);
    const auto* step = dyn_cast<clang::UnaryOperator>(access.operation);
    const Code before = result + "_zero";
    statements += fmt::format("{} = {}; {} {}; ", before, result, result,
                              store                   ? store->getOpcodeStr().str() + value
                              : step->isIncrementOp() ? "++"
                                                      : "--");
    if (watchesUpdate(access.operation)) {
        operands.emplace_back(before, access.operation->getType());
        statements += watchResult(access.operation, result, operands);
    }
    return fmt::format("({{ {}if ({}) {} = {}; {}; }})", statements, allowed, place, result,
                       step && step->isPostfix() ? before : result);
}

Rewriter::Code Rewriter::permission(const Access& access, const Code& bounds, const Code& pointer,
                                    const Code& size, std::uint32_t site, const Code& lanes,
                                    const Code& bits) {
    const bool isAtomic = m_twin.sites[site].kind == SiteKind::Atomic || m_ordering.peeks(access);
    const std::vector<std::pair<bool, const char*>> flags{
        {access.reads, "READS"},
        {access.writes, "WRITES"},
        {isAtomic, "ATOMIC"},
        {m_ordering.releases(access), "RELEASES"},
        {m_ordering.acquires(access), "ACQUIRES"},
        {access.place && m_intervals.isInside(access.place), "INSIDE"},
        {m_castsPointers, "CAST"},
    };
    Code how;
    for (const auto& [holds, name] : flags)
        if (holds)
            how += fmt::format("{}_CS_{}", how.empty() ? "" : "|", name);
    const Code noted = note(access.place ? access.place : access.pointer,
                            fmt::format("_cs_offset({}, {}, {}, {})", bounds, pointer, size, lanes));
    return fmt::format("({}{}_cs_access(_cs, _cs_deep, {}, {}, {}, {}, {}, {}, {}, {}))", noted,
                       noted.empty() ? "" : ", ", bounds, pointer, size, m_twin.sites[site].alignment, lanes,
                       site, how, bits);
}

bool Rewriter::mayDivideByZero(const Stmt* node) {
    const auto* division = dyn_cast<clang::BinaryOperator>(node);
    constexpr std::array operations{clang::BO_Div, clang::BO_Rem, clang::BO_DivAssign, clang::BO_RemAssign};
    if (!division || std::ranges::find(operations, division->getOpcode()) == operations.end() ||
        !division->getRHS()->getType()->hasIntegerRepresentation() ||
        !division->getLHS()->getType()->hasIntegerRepresentation())
        return false;
    const Expr* divisor = division->getRHS();
    if (divisor->getType()->isVectorType() && !divisor->IgnoreParenImpCasts()->getType()->isVectorType())
        divisor = divisor->IgnoreParenImpCasts();
    if (Expr::EvalResult constant; divisor->EvaluateAsInt(constant, m_context))
        return constant.Val.getInt() == 0;
    const std::optional<Interval> values = m_intervals.of(divisor);
    return !values || (values->low <= 0 && values->high >= 0);
}

Rewriter::Code Rewriter::checkedDivisor(const clang::BinaryOperator* division) {
    Code statements;
    const Expr* divisor = division->getRHS();
    const Code value = hold(divisor, statements);
    const bool isVector = divisor->getType()->isVectorType();
    return fmt::format(
        "({{ {0}_cs_check(_cs, _cs_deep, {1}({2} == ({3})0), _CS_FAULT({4}, _CS_UNDEFINED, 0), 0); "
        "({3})({2} == ({3})0 ? ({3})1 : {2}); }})",
        statements, isVector ? "_cs_any" : "", value, typeOf(divisor),
        siteOf(division, SiteKind::Division, divisor->getType()));
}

} // namespace clscope::instrument
