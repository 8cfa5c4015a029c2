#include "core/instrument/values.h"

#include "core/instrument/survey.h"
#include "core/instrument/types.h"

namespace clscope::instrument {
namespace {

struct Scalar {
    Code bits;
    std::uint64_t bytes = 0;
    bool isPointer = false;
};

bool addScalars(const clang::ASTContext& context, const Code& value, QualType type,
                std::vector<Scalar>& scalars) {
    constexpr std::size_t mostScalars = 32;
    bool fits = scalars.size() < mostScalars;
    if (const auto* vector = type->getAs<clang::VectorType>()) {
        for (unsigned i = 0; fits && i < vector->getNumElements(); ++i)
            fits =
                addScalars(context, fmt::format("({}).s{:x}", value, i), vector->getElementType(), scalars);
    } else if (const auto* array = context.getAsConstantArrayType(type)) {
        for (std::size_t i = 0; fits && array->getSize().ugt(i); ++i)
            fits = addScalars(context, fmt::format("{}[{}]", value, i), array->getElementType(), scalars);
    } else if (const clang::RecordDecl* record = type->getAsRecordDecl()) {
        for (const clang::FieldDecl* field : record->fields())
            fits =
                fits && !record->isUnion() &&
                addScalars(context, field->getName().empty() ? value : value + "." + field->getNameAsString(),
                           field->getType(), scalars);
    } else if (type->isArithmeticType() || type->isPointerType()) {
        const std::uint64_t bytes = bytesOf(context, type);
        const char* name = bytes == 8 ? "ulong" : bytes == 4 ? "uint" : bytes == 2 ? "ushort" : "uchar";
        scalars.push_back({fmt::format(fmt::runtime(type->isRealFloatingType() ? "(ulong)as_{}({})"
                                                    : type->isPointerType()    ? "(ulong)(size_t)({1})"
                                                                               : "(ulong)({})({})"),
                                       name, value),
                           bytes, type->isPointerType()});
    } else {
        fits = false;
    }
    return fits;
}

} // namespace

const Expr* operandSeenThrough(const Expr* value) {
    if (const auto* sign = dyn_cast<clang::UnaryOperator>(value))
        return sign->getOpcode() == clang::UO_Minus || sign->getOpcode() == clang::UO_Plus
                   ? sign->getSubExpr()
                   : nullptr;
    const auto* conversion = dyn_cast<clang::CastExpr>(value);
    return conversion && conversion->getCastKind() == clang::CK_NoOp ? conversion->getSubExpr() : nullptr;
}

Code typeOf(const Text& text, const Expr* value) {
    const Code name = builtinName(value->getType());
    return name.empty() ? fmt::format("__typeof__(((void)0, {}))", text.original(value)) : name;
}

Code componentOf(const Code& value, QualType type, unsigned index) {
    return widthOf(type) == 1 ? value : fmt::format("{}.s{:x}", value, index);
}

Code addressOf(const Code& pointer, twin::Space space) {
    return fmt::format("_CS_{}ADDRESS({})", space == twin::Space::Constant ? "CONSTANT_" : "", pointer);
}

std::vector<Code> wordsOf(const clang::ASTContext& context, const Code& value, QualType type,
                          std::uint16_t lanes) {
    std::vector<Scalar> scalars;
    if (!addScalars(context, value, type, scalars))
        return {};
    std::vector<Code> words;
    std::uint64_t used = 0;
    for (const Scalar& scalar : scalars) {
        const bool isReached =
            (lanes >> (&scalar - scalars.data()) * scalar.bytes * 16 / bytesOf(context, type) % 16 & 1) != 0;
        if (words.empty() || used + scalar.bytes > 8) {
            words.emplace_back();
            used = 0;
        }
        words.back() = fmt::format("({}{}{} << {})", words.back(), words.back().empty() ? "" : " | ",
                                   isReached ? scalar.bits : "0UL", 8 * used);
        used += scalar.bytes;
    }
    return words;
}

Code bitsOf(const clang::ASTContext& context, const Code& value, QualType type) {
    const std::vector<Code> words = wordsOf(context, value, type);
    Code bits;
    for (const Code& word : words) {
        const Code joined = bits.empty() ? word : fmt::format("({} ^ {})", bits, word);
        bits = &word == &words.back() ? joined : "_cs_mix(" + joined + ")";
    }
    return bits;
}

Code foldOf(const clang::ASTContext& context, const Code& value, QualType type) {
    std::vector<Scalar> scalars;
    if (!type->isArrayType())
        addScalars(context, value, type, scalars);
    Code bits = "0u";
    for (const Scalar& scalar : scalars)
        if (!scalar.isPointer)
            bits += " ^ (uint)" + scalar.bits;
    return bits;
}

bool isFloating(const Expr* value) {
    return value->getType()->hasFloatingRepresentation() && !builtinName(value->getType()).empty();
}

bool isFloatArithmetic(const Expr* value) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(value);
    return binary && (binary->isAdditiveOp() || binary->isMultiplicativeOp()) && isFloating(value);
}

std::vector<const Expr*> leavesOf(const Expr* value) {
    const Expr* bare = value->IgnoreParens();
    if (const Expr* operand = isFloating(value) ? operandSeenThrough(bare) : nullptr)
        return leavesOf(operand);
    if (!isFloatArithmetic(bare))
        return {value};
    std::vector<const Expr*> leaves = leavesOf(cast<clang::BinaryOperator>(bare)->getLHS());
    std::ranges::copy(leavesOf(cast<clang::BinaryOperator>(bare)->getRHS()), std::back_inserter(leaves));
    return leaves;
}

} // namespace clscope::instrument
