#include "core/instrument/uses.h"

#include "core/instrument/types.h"

namespace clscope::instrument {
namespace {

/// Assembly that can reach memory is given a pointer, or says that it changes memory.
bool reachesMemory(const clang::GCCAsmStmt* assembly) {
    bool reaches = std::ranges::any_of(assembly->inputs(), [](const Expr* input) {
        return input->IgnoreParenCasts()->getType()->isPointerType() ||
               input->IgnoreParenCasts()->getType()->isArrayType();
    });
    reaches |=
        std::ranges::any_of(assembly->outputs(), [](const Expr* output) { return !wholeVariableOf(output); });
    for (unsigned i = 0; i < assembly->getNumClobbers(); ++i)
        reaches |= assembly->getClobber(i) == "memory";
    return reaches;
}

} // namespace

UnseenWrites::UnseenWrites(const Survey& survey, const Origins& origins) {
    using twin::Space;
    for (const Stmt* node : survey.nodes) {
        if (const auto* assembly = dyn_cast<clang::GCCAsmStmt>(node); assembly && reachesMemory(assembly))
            add({nullptr}, Space::Generic);
        const Builtin builtin = builtinOf(node);
        if (builtin == Builtin::Other || builtin == Builtin::SubGroup || builtin == Builtin::Collective)
            for (const Expr* argument : cast<CallExpr>(node)->arguments())
                if (const QualType target = argument->getType()->getPointeeType();
                    !target.isNull() && !target.isConstQualified())
                    add(origins.ofPointer(argument), spaceOf(target));
    }
    // Global and local objects are found by a pointer's value, but private ones are not.
    for (const Access& access : survey.accesses) {
        const Space space =
            spaceOf(access.place ? access.place->getType() : access.pointer->getType()->getPointeeType());
        if (access.writes && (space == Space::Private || space == Space::Generic) &&
            origins.of(access).contains(nullptr))
            m_spaces.insert(Space::Private);
    }
}

void UnseenWrites::add(const Origins::Set& objects, twin::Space space) {
    using twin::Space;
    m_objects.insert(objects.begin(), objects.end());
    if (objects.contains(nullptr) && space == Space::Generic)
        m_spaces.insert({Space::Private, Space::Local, Space::Global});
    else if (objects.contains(nullptr))
        m_spaces.insert(space);
}

std::vector<twin::ParameterUse> usesOf(const Survey& survey, const Origins& origins) {
    std::vector<twin::ParameterUse> uses(survey.kernel.getNumParams());
    const auto note = [&](const Origins::Set& objects, twin::ParameterUse use) {
        for (std::size_t i = 0; i < uses.size(); ++i) {
            if (objects.contains(survey.kernel.getParamDecl(i)) || objects.contains(nullptr)) {
                uses[i].reads |= use.reads;
                uses[i].writes |= use.writes;
                uses[i].isInspected &= use.isInspected && !objects.contains(nullptr);
            }
        }
    };
    for (const Access& access : survey.accesses)
        note(origins.of(access), {.reads = access.reads,
                                  .writes = access.writes,
                                  .isInspected = builtinOf(access.operation) != Builtin::Copy});
    for (const Stmt* node : survey.nodes) {
        const Builtin builtin = builtinOf(node);
        if (builtin == Builtin::None || !accessesOf(node).empty())
            continue;
        const bool changesImage = builtin != Builtin::ImageRead && builtin != Builtin::BlockRead &&
                                  !calledName(cast<CallExpr>(node)).starts_with("get_");
        for (const Expr* argument : cast<CallExpr>(node)->arguments())
            if (argument->getType()->isPointerType() || argument->getType()->isImageType())
                note(origins.ofPointer(argument),
                     {.reads = builtin != Builtin::ImageWrite,
                      .writes = argument->getType()->isImageType() && changesImage,
                      .isInspected = false});
    }
    const UnseenWrites unseen(survey, origins);
    for (std::size_t i = 0; i < uses.size(); ++i) {
        const clang::ParmVarDecl* parameter = survey.kernel.getParamDecl(i);
        const QualType type = parameter->getType();
        const bool isOpaque = !isPlainData(type) && !type->isImageType() && !type->isSamplerT();
        if (isOpaque ||
            (type->isPointerType() && (survey.usageOf(parameter).inAssembly ||
                                       unseen.mayReach(parameter, spaceOf(type->getPointeeType())))))
            uses[i] = {.reads = true, .writes = true, .writesUnseen = true, .isInspected = false};
    }
    return uses;
}

} // namespace clscope::instrument
