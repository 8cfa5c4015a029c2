#include "core/instrument/sought_stores.h"

#include "core/instrument/builtins.h"
#include "core/instrument/images.h"
#include "core/instrument/types.h"
#include "core/instrument/values.h"

#include <fmt/format.h>

namespace clscope::instrument {

std::uint16_t lanesReachedBy(const clang::ASTContext& context, const Access& access) {
    const Expr* whole = access.place ? vectorOf(access.place) : nullptr;
    const std::optional<std::uint32_t> components = whole ? componentMaskOf(access.place) : std::nullopt;
    if (!components)
        return twin::Point::allLanes;
    while (const Expr* outer = vectorOf(whole))
        whole = outer;
    const QualType type = whole->getType();
    return lanesOf(context, type->isPointerType() ? type->getPointeeType() : type, *components);
}

Code isSoughtStore(Draft& draft, const MemoryEvent& event) {
    return fmt::format("({} & _cs_covers(_cs, {}, {}, {}, {}))", event.allowed, event.bounds, event.address,
                       draft.sites.site(event.site).bytes,
                       lanesReachedBy(draft.survey.context, event.access));
}

Code isSoughtStore(Draft& draft, const BuiltinEvent& event) {
    const CallExpr* call = event.call;
    if (builtinOf(call) == Builtin::Copy) {
        const QualType element = call->getArg(0)->getType()->getPointeeType();
        const bool strides = call->getNumArgs() == 5 && spaceOf(element) != twin::Space::Local;
        return fmt::format("_cs_copyCovers(_cs, {}, {}, {}, {}, {})", event.bounds[0],
                           addressOf(event.arguments[0], spaceOf(element)),
                           bytesOf(draft.survey.context, element), event.arguments[2],
                           strides ? event.arguments[3] : "1");
    }
    Code isImage = "false";
    for (const VarDecl* image : draft.origins.ofPointer(call->getArg(0)))
        if (image)
            isImage += fmt::format(" | (_cs->soughtObject == {})", draft.sites.objectOf(image));
    return fmt::format("(({}) & _cs_isSoughtPixel(_cs, {}))", isImage, coordinateOf(event));
}

} // namespace clscope::instrument
