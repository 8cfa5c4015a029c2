#include "core/instrument/printer.h"
#include "core/instrument/types.h"
#include "core/instrument/values.h"
#include "core/twin/launch.h"

namespace clscope::instrument {
namespace {

Code traitOf(twin::Space space) {
    return space == twin::Space::Local ? "_CS_LOCAL" : space == twin::Space::Private ? "_CS_PRIVATE" : "0";
}

/// An upper estimate of the room that the kernel's own arguments take.
std::uint64_t bytesOfParameters(const Survey& survey) {
    std::uint64_t bytes = 0;
    for (const clang::ParmVarDecl* parameter : survey.kernel.parameters())
        bytes = llvm::alignTo(bytes, survey.context.getTypeAlignInChars(parameter->getType()).getQuantity()) +
                bytesOf(survey.context, parameter->getType());
    return bytes;
}

} // namespace

Code Printer::boundsOfObject(const VarDecl* variable) {
    const twin::Space space = spaceOf(variable->getType());
    if (variable->getType()->isIncompleteType())
        return fmt::format("_cs_unknown({})", traitOf(space));
    // A pointer parameter's entry in the table describes what it points to.
    const bool isParameter = variable->getType()->isPointerType() && isa<clang::ParmVarDecl>(variable);
    return fmt::format("_cs_bounds({}, sizeof({}), {}, {}{})",
                       addressOf("&" + variable->getNameAsString(), space), variable->getNameAsString(),
                       isParameter ? twin::unknownObject : m_draft.sites.objectOf(variable), traitOf(space),
                       m_draft.isWorthLogging(variable) ? " | _CS_LOGGED" : "");
}

Code Printer::boundsOf(const Provenance& step) {
    switch (step.kind) {
    case Provenance::Kind::Object: return boundsOfObject(step.variable);
    case Provenance::Kind::Variable: return m_draft.companionOf(step.variable);
    case Provenance::Kind::Null: return "_cs_null()";
    case Provenance::Kind::Unnamed: return "_cs_unknown(_CS_PRIVATE)";
    default: m_wanted[step.expression] = step; return m_draft.companionOf(step.expression);
    }
}

Code Printer::remember(const Expr* pointer, const Code& type, const Code& target) {
    const Code bounds = boundsOf(m_origins.stepOfPointer(pointer)), name = m_draft.newName();
    return fmt::format("({{ {0} {1} = {2}; {3} = {4}; {1}; }})", type, name, printed(pointer), target,
                       bounds);
}

Code Printer::settleBounds(const Expr* expression, const Provenance& step, const std::optional<Code>& code) {
    const Code companion = m_draft.companionOf(expression), name = m_draft.newName();
    if (step.kind == Provenance::Kind::Choice) {
        const auto* choice = cast<clang::ConditionalOperator>(expression);
        const Code condition = printed(choice->getCond()), type = typeOf(m_text, choice);
        const Code first = remember(choice->getTrueExpr(), type, companion);
        return fmt::format("({{ {} ? {} : {}; }})", condition, first,
                           remember(choice->getFalseExpr(), type, companion));
    }
    if (step.kind == Provenance::Kind::Member) {
        const Code whole = boundsOf(m_origins.stepOfPlace(expression));
        return fmt::format(
            "(*({{ __typeof__(&{0}) {1} = &{2}; {3} = _cs_member({4}, {5}, sizeof(*{1}), {6}); {1}; }}))",
            m_text.original(expression), name, partsPrinted(expression), companion, whole,
            addressOf(name, spaceOf(expression->getType())),
            m_draft.sites.objectOf(cast<clang::MemberExpr>(expression)->getMemberDecl()));
    }
    const twin::Space space = spaceOf(expression->getType()->getPointeeType());
    Code bounds = "_cs->returned";
    if (step.kind == Provenance::Kind::Literal) {
        const QualType array = expression->IgnoreParenImpCasts()->getType();
        bounds = fmt::format("_cs_bounds({}, {}, {}, 0)", addressOf(name, space),
                             bytesOf(m_survey.context, array), m_draft.sites.objectOfLiteral(array));
    } else if (step.kind == Provenance::Kind::Loaded && (space == twin::Space::Private || !m_findsObjects)) {
        bounds = "_cs_unknown(_CS_PRIVATE)";
    } else if (step.kind == Provenance::Kind::Loaded) {
        bounds = fmt::format("_cs_find(_cs, {}, {})", addressOf(name, space),
                             space == twin::Space::Local     ? "_CS_IN_LOCAL"
                             : space == twin::Space::Generic ? "_CS_IN_LOCAL | _CS_IN_GLOBAL"
                                                             : "_CS_IN_GLOBAL");
    }
    return fmt::format("({{ {0} {1} = {2}; {3} = {4}; {1}; }})", typeOf(m_text, expression), name,
                       code ? *code : partsPrinted(expression), companion, bounds);
}

Code Printer::makeFindable(const Code& bounds) {
    return m_findsObjects ? fmt::format("_cs->objects[{}] = {};\n", m_findable++, bounds) : "";
}

std::pair<Code, Code> Printer::addArguments() {
    using Kind = twin::AddedArgument::Kind;
    twin::Twin& twin = m_draft.twin;
    twin.added = {{Kind::State}, {Kind::Log}, {Kind::Setup}};
    Code declarations =
        "__global uchar* restrict _cs_state, __global ulong* restrict _cs_logged, uint8 _cs_setup";
    Code reading;
    std::vector<const clang::ParmVarDecl*> used;
    std::ranges::copy_if(m_survey.kernel.parameters(), std::back_inserter(used),
                         [this](const auto* parameter) {
                             const QualType type = parameter->getType();
                             return (type->isPointerType() || type->isSamplerT() || type->isImageType()) &&
                                    !m_survey.usageOf(parameter).mentions.empty();
                         });
    constexpr std::uint64_t ownBytes = 2 * 8 + 2 * sizeof(twin::Setup); // With the padding for its alignment.
    std::uint64_t bytes = bytesOfParameters(m_survey) + ownBytes + 8 * used.size();
    for (const clang::ParmVarDecl* parameter : used) {
        const std::uint32_t index = parameter->getFunctionScopeIndex();
        twin.added.push_back({Kind::Extent, index});
        declarations += fmt::format(", ulong _cs_extent{}", index);
        if (!parameter->getType()->isPointerType()) {
            reading += fmt::format("_cs->opaque[{0}] = _cs_extent{0};\n", index);
            continue;
        }
        const twin::Space space = spaceOf(parameter->getType()->getPointeeType());
        Code map = "_cs_state";
        bytes += space != twin::Space::Local ? 8 : 0;
        if (space != twin::Space::Local && bytes <= m_draft.request.parameterBytes) {
            twin.added.push_back({Kind::Map, index});
            map = fmt::format("_cs_map{}", index);
            declarations += ", __global uchar* restrict " + map;
        }
        const Code companion = m_draft.companionOf(parameter);
        reading += fmt::format("{} = _cs_argument(_cs, {}, _cs_extent{}, {}, {}, {});\n", companion,
                               addressOf(parameter->getNameAsString(), space), index, map,
                               m_draft.sites.objectOf(parameter), traitOf(space));
        reading += makeFindable(companion);
    }
    return {declarations, reading};
}

} // namespace clscope::instrument
