#include "core/instrument/struct_values.h"

#include "core/instrument/types.h"

#include <algorithm>

namespace clscope::instrument {
namespace {

using Runs = std::vector<twin::ValueRun>;

constexpr std::size_t mostRuns = 4096;

/// The types of the scalars in a value, in the order of its members and each once.
void addScalarsOf(const clang::ASTContext& context, QualType type, std::vector<QualType>& scalars) {
    type = context.getBaseElementType(type).getAtomicUnqualifiedType();
    if (const clang::RecordDecl* record = type->getAsRecordDecl()) {
        for (const clang::FieldDecl* field : record->fields())
            addScalarsOf(context, field->getType(), scalars);
        return;
    }
    if (const auto* vector = type->getAs<clang::VectorType>())
        type = vector->getElementType();
    if (std::ranges::none_of(scalars,
                             [&](QualType known) { return builtinName(known) == builtinName(type); }))
        scalars.push_back(type);
}

/// Finds the scalars of one type in a value.
class RunFinder {
public:
    RunFinder(const clang::ASTContext& context, QualType scalar)
        : m_context(context), m_name(builtinName(scalar)), m_bytes(bytesOf(context, scalar)) {}

    /// It stops early with more than mostRuns.
    Runs runsOf(QualType type) const {
        if (const clang::ConstantArrayType* array = m_context.getAsConstantArrayType(type))
            return repeated(runsOf(array->getElementType()), array->getSize().getZExtValue(),
                            bytesOf(m_context, array->getElementType()));
        if (const clang::IncompleteArrayType* array = m_context.getAsIncompleteArrayType(type))
            return repeated(runsOf(array->getElementType()), 0, bytesOf(m_context, array->getElementType()));
        type = type.getAtomicUnqualifiedType();
        if (const clang::RecordDecl* record = type->getAsRecordDecl())
            return record->isUnion() ? runsOfUnion(type, *record) : runsOfStruct(*record);
        const auto* vector = type->getAs<clang::VectorType>();
        return builtinName(vector ? vector->getElementType() : type) == m_name
                   ? Runs{{m_name, 0, widthOf(type), m_bytes}}
                   : Runs();
    }

private:
    static Runs repeated(const Runs& element, std::uint64_t times, std::uint64_t distance) {
        Runs runs;
        for (const twin::ValueRun& run : element) {
            if (run.count == 0) // Only the outermost struct can go on.
                continue;
            if (run.count * run.stride == distance)
                runs.push_back({run.scalar, run.offset, run.count * times, run.stride});
            else if (run.count <= times || times == 0)
                for (std::uint64_t i = 0; i < run.count && runs.size() <= mostRuns; ++i)
                    runs.push_back({run.scalar, run.offset + i * run.stride, times, distance});
            else
                for (std::uint64_t i = 0; i < times && runs.size() <= mostRuns; ++i)
                    runs.push_back({run.scalar, run.offset + i * distance, run.count, run.stride});
        }
        return runs;
    }

    Runs runsOfStruct(const clang::RecordDecl& record) const {
        Runs runs;
        for (const clang::FieldDecl* field : record.fields()) {
            std::erase_if(runs,
                          [](const twin::ValueRun& run) { return run.count == 0; }); // It was not the last.
            for (twin::ValueRun run : runs.size() > mostRuns ? Runs() : runsOf(field->getType())) {
                run.offset += m_context.getFieldOffset(field) / 8;
                if (!runs.empty() && run.count != 0 && runs.back().stride == run.stride &&
                    runs.back().offset + runs.back().count * run.stride == run.offset)
                    runs.back().count += run.count;
                else
                    runs.push_back(run);
            }
        }
        return runs;
    }

    /// Its bytes may be of any member, so with several types they say nothing.
    Runs runsOfUnion(QualType type, const clang::RecordDecl& record) const {
        std::vector<QualType> scalars;
        addScalarsOf(m_context, type, scalars);
        if (scalars.size() != 1)
            return {};
        Runs fullest;
        for (const clang::FieldDecl* field : record.fields())
            if (Runs runs = runsOf(field->getType()); valuesIn(runs) > valuesIn(fullest))
                fullest = std::move(runs);
        return fullest;
    }

    static std::uint64_t valuesIn(const Runs& runs) {
        std::uint64_t values = 0;
        for (const twin::ValueRun& run : runs)
            values += run.count;
        return values;
    }

    const clang::ASTContext& m_context;
    std::string m_name;
    std::uint64_t m_bytes;
};

Runs measuredRunsOf(const clang::ASTContext& context, QualType type) {
    std::vector<QualType> scalars;
    addScalarsOf(context, type, scalars);
    Runs runs;
    for (const QualType scalar : scalars)
        if (scalar->isRealFloatingType())
            std::ranges::move(RunFinder(context, scalar).runsOf(type), std::back_inserter(runs));
    for (const QualType scalar : scalars)
        if (runs.empty() && scalar->isIntegerType() && !scalar->isBooleanType() &&
            !builtinName(scalar).empty())
            runs = RunFinder(context, scalar).runsOf(type);
    return runs;
}

} // namespace

void addStructValues(const FunctionDecl& kernel, twin::Facts& facts) {
    const clang::ASTContext& context = kernel.getASTContext();
    for (unsigned i = 0; i < kernel.getNumParams(); ++i) {
        const QualType target = kernel.getParamDecl(i)->getType()->getPointeeType();
        const QualType type = target.isNull() ? target : context.getBaseElementType(target);
        if (type.isNull() || !type->isRecordType() || type->isIncompleteType())
            continue;
        twin::StructValues values{kernel.getNameAsString(), i, measuredRunsOf(context, type)};
        if (values.runs.size() > mostRuns)
            values = {values.kernel, i, {}, "the values of its struct are scattered over too many places"};
        facts.structs.push_back(std::move(values));
    }
}

} // namespace clscope::instrument
