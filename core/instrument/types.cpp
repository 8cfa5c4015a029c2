#include "core/instrument/types.h"

namespace clscope::instrument {
namespace {

constexpr std::size_t mostFields = 1024;

/// Adds the scalars and vectors of a value to `whole`, and returns how many of its bytes they use.
std::uint64_t addFields(const clang::ASTContext& context, QualType type, const std::string& name,
                        std::uint64_t offset, twin::Type& whole) {
    const clang::ConstantArrayType* array = context.getAsConstantArrayType(type);
    const std::uint64_t count = array ? context.getConstantArrayElementCount(array) : 1;
    const QualType element = context.getBaseElementType(type);
    const clang::RecordDecl* record = element->getAsRecordDecl();
    if (!record) {
        if (!name.empty() && whole.members.size() < mostFields)
            whole.members.push_back({name, describeType(context, element).name, offset, count});
        const auto* vector = element->getAs<clang::VectorType>();
        return count * (vector ? vector->getNumElements() * bytesOf(context, vector->getElementType())
                               : bytesOf(context, element));
    }
    if (!record->isCompleteDefinition())
        return 0;
    std::uint64_t used = 0;
    for (std::uint64_t i = 0; i < count && (i == 0 || whole.members.size() < mostFields); ++i) {
        const std::string prefix = array ? fmt::format("{}[{}]", name, i) : name;
        used = 0;
        for (const clang::FieldDecl* field : record->fields()) {
            const std::string own = field->getName().str();
            const std::uint64_t bytes =
                addFields(context, field->getType(),
                          fmt::format("{}{}{}", prefix, prefix.empty() || own.empty() ? "" : ".", own),
                          offset + i * bytesOf(context, element) + context.getFieldOffset(field) / 8, whole);
            used = record->isUnion() ? std::max(used, bytes) : used + bytes;
        }
    }
    return count * used;
}

} // namespace

twin::Space spaceOf(QualType type) {
    switch (type.getAddressSpace()) {
    case clang::LangAS::opencl_global: return twin::Space::Global;
    case clang::LangAS::opencl_constant: return twin::Space::Constant;
    case clang::LangAS::opencl_local: return twin::Space::Local;
    case clang::LangAS::opencl_generic: return twin::Space::Generic;
    default: return twin::Space::Private;
    }
}

std::string builtinName(QualType type) {
    if (const auto* vector = type->getAs<clang::VectorType>())
        return builtinName(vector->getElementType()) + std::to_string(vector->getNumElements());
    using Builtin = clang::BuiltinType;
    const auto* builtin = type->getAs<Builtin>();
    switch (builtin ? builtin->getKind() : Builtin::Void) {
    case Builtin::Bool: return "bool";
    case Builtin::Char_S:
    case Builtin::SChar: return "char";
    case Builtin::Char_U:
    case Builtin::UChar: return "uchar";
    case Builtin::Short: return "short";
    case Builtin::UShort: return "ushort";
    case Builtin::Int: return "int";
    case Builtin::UInt: return "uint";
    case Builtin::Long: return "long";
    case Builtin::ULong: return "ulong";
    case Builtin::Half: return "half";
    case Builtin::Float: return "float";
    case Builtin::Double: return "double";
    default: return {};
    }
}

bool isPlainData(QualType type) {
    return type->isArithmeticType() || type->isVectorType() || type->isPointerType() ||
           (type->isRecordType() && !type->isIncompleteType());
}

unsigned widthOf(QualType type) {
    const auto* vector = type->getAs<clang::VectorType>();
    return vector ? vector->getNumElements() : 1;
}

QualType scalarOf(QualType type) {
    const auto* vector = type->getAs<clang::VectorType>();
    return vector ? vector->getElementType() : type;
}

std::uint64_t bytesOf(const clang::ASTContext& context, QualType type) {
    return type->isIncompleteType() || type->isFunctionType()
               ? 0
               : context.getTypeSizeInChars(type).getQuantity();
}

std::uint16_t lanesOf(const clang::ASTContext& context, QualType vector, std::uint32_t components) {
    const unsigned width = 16 * bytesOf(context, vector->castAs<clang::VectorType>()->getElementType()) /
                           bytesOf(context, vector);
    unsigned lanes = 0;
    for (unsigned component = 0; component * width < 16; ++component)
        lanes |= (components >> component & 1) * ((1U << width) - 1) << component * width;
    return lanes;
}

twin::Type describeType(const clang::ASTContext& context, QualType type) {
    if (const auto* atomic = type->getAs<clang::AtomicType>())
        type = atomic->getValueType();
    twin::Type described{.name = builtinName(type), .bytes = bytesOf(context, type)};
    if (type->isPointerType())
        described.name = "pointer";
    else if (described.name.empty())
        described.name = type.getUnqualifiedType().getAsString(context.getPrintingPolicy());
    if (type->isRecordType() || type->isVectorType())
        described.padding = described.bytes - addFields(context, type, "", 0, described);
    return described;
}

std::vector<twin::Parameter> describeParameters(const FunctionDecl& kernel) {
    using Kind = twin::Parameter::Kind;
    const clang::ASTContext& context = kernel.getASTContext();
    std::vector<twin::Parameter> parameters;
    for (const clang::ParmVarDecl* declared : kernel.parameters()) {
        QualType type = declared->getType();
        twin::Parameter parameter{.name = declared->getName().str()};
        if (type->isPointerType()) {
            parameter.kind = Kind::Pointer;
            parameter.space = spaceOf(type->getPointeeType());
            type = context.getBaseElementType(type->getPointeeType());
        } else if (type->isImageType()) {
            parameter.kind = Kind::Image;
        } else if (type->isSamplerT()) {
            parameter.kind = Kind::Sampler;
        } else if (!isPlainData(type)) {
            parameter.kind = Kind::Other;
        }
        parameter.type = describeType(context, type);
        parameters.push_back(parameter);
    }
    return parameters;
}

} // namespace clscope::instrument
