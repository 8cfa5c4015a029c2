#include "core/instrument/sites.h"

#include "core/instrument/types.h"
#include "core/twin/launch.h"

namespace clscope::instrument {

Sites::Sites(const Survey& survey, twin::Twin& twin) : m_survey(survey), m_twin(twin) {
    m_twin.objects = {{.kind = twin::Object::Kind::Unknown}, {.kind = twin::Object::Kind::Null}};
    for (const clang::ParmVarDecl* parameter : survey.kernel.parameters())
        objectOf(parameter);
}

Sites::Entry Sites::of(const Stmt* node, twin::Site::Kind kind, QualType type, const void* key) {
    const auto [entry, isNew] = m_entries.try_emplace({node, kind, key});
    if (!isNew)
        return entry->second;
    const auto* expression = dyn_cast<Expr>(node);
    twin::Site site{.kind = kind,
                    .line = m_survey.text.lineAt(expression ? expression->IgnoreParenImpCasts()->getExprLoc()
                                                            : node->getBeginLoc())};
    if (const auto* call = dyn_cast<CallExpr>(node); call && kind != twin::Site::Kind::Condition)
        site.function = calledName(call);
    if (!type.isNull()) {
        site.type = describeType(m_survey.context, type).name;
        site.bytes = bytesOf(m_survey.context, type);
    }
    std::vector<std::uint32_t>& own = m_functions[m_survey.functionOf(node)].sites;
    entry->second = {static_cast<std::uint32_t>(m_twin.sites.size()),
                     fmt::format("(_cs_at + {})", own.size())};
    own.push_back(entry->second.index);
    m_twin.sites.push_back(site);
    m_twin.probes.emplace_back();
    return entry->second;
}

Code Sites::enter(const CallExpr* call) {
    const std::uint32_t index = of(call, twin::Site::Kind::Call).index;
    Function& caller = m_functions[m_survey.functionOf(call)];
    caller.calls.emplace_back(calleeOf(call), std::ranges::find(caller.sites, index) - caller.sites.begin());
    return fmt::format("_CS_CALL_{}", index);
}

std::uint32_t Sites::add(twin::Object object) {
    if (m_twin.objects.size() > twin::Event::object.largest())
        return twin::unknownObject;
    m_twin.objects.push_back(std::move(object));
    return m_twin.objects.size() - 1;
}

std::uint32_t Sites::objectOf(const clang::ValueDecl* declaration) {
    const auto [entry, isNew] = m_objects.try_emplace(declaration);
    if (!isNew)
        return entry->second;
    using Kind = twin::Object::Kind;
    const clang::ASTContext& context = m_survey.context;
    QualType type = declaration->getType();
    twin::Object object{.kind = isa<clang::FieldDecl>(declaration) ? Kind::Member : Kind::Variable,
                        .name = declaration->getNameAsString(),
                        .bytes = bytesOf(context, type),
                        .isArray = type->isArrayType()};
    if (isa<clang::ParmVarDecl>(declaration) && declaration->getDeclContext() == &m_survey.kernel) {
        object.kind = Kind::Argument;
        if (type->isPointerType()) {
            type = type->getPointeeType();
            object.bytes = 0;
            object.isArray = true;
        }
    }
    object.space = spaceOf(type);
    object.element = describeType(context, context.getBaseElementType(type));
    return entry->second = add(std::move(object));
}

std::optional<std::uint32_t> Sites::knownObjectOf(const clang::ValueDecl* declaration) const {
    const auto found = m_objects.find(declaration);
    return found == m_objects.end() || found->second == twin::unknownObject ? std::nullopt
                                                                            : std::optional(found->second);
}

std::uint32_t Sites::objectOfLiteral(QualType type) {
    return add({.kind = twin::Object::Kind::Literal,
                .space = twin::Space::Constant,
                .bytes = bytesOf(m_survey.context, type),
                .element = describeType(m_survey.context, m_survey.context.getBaseElementType(type))});
}

std::uint64_t Sites::countPlaces(const FunctionDecl* function) {
    Function& own = m_functions[function];
    if (own.places == 0) {
        own.places = own.sites.size();
        for (const auto& [callee, position] : own.calls)
            own.places = std::min(own.places + countPlaces(callee), twin::Event::place.largest() + 1);
    }
    return own.places;
}

void Sites::addPlaces(const FunctionDecl* function, std::uint32_t caller, bool followsCalls) {
    const std::uint32_t first = m_twin.places.size();
    for (const std::uint32_t site : m_functions[function].sites)
        m_twin.places.push_back({site, caller});
    for (const auto& [callee, position] : m_functions[function].calls)
        if (followsCalls)
            addPlaces(callee, first + position, true);
}

Code Sites::conclude() {
    if (m_twin.sites.size() > twin::Event::place.largest())
        throw Unsupported("it has more than 262,143 accesses");
    // With too many chains of calls, each function gets a single run, and faults name no callers.
    const bool followsCalls = countPlaces(&m_survey.kernel) <= twin::Event::place.largest();
    std::map<const FunctionDecl*, std::size_t> starts;
    for (const FunctionDecl* function : m_survey.functions) {
        starts[function] = m_twin.places.size();
        if (!followsCalls || function == &m_survey.kernel)
            addPlaces(function, twin::Place::none, followsCalls);
    }
    Code macros;
    for (const FunctionDecl* function : m_survey.functions) {
        const Function& own = m_functions[function];
        std::uint64_t next = own.sites.size();
        for (const auto& [callee, position] : own.calls) {
            macros +=
                fmt::format("#define _CS_CALL_{} ({})\n", own.sites[position],
                            followsCalls ? fmt::format("_cs_at + {}", next) : std::to_string(starts[callee]));
            next += countPlaces(callee);
        }
    }
    return macros;
}

} // namespace clscope::instrument
