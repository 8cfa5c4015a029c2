#include "core/instrument/images.h"

#include "core/instrument/types.h"

#include <fmt/ranges.h>

namespace clscope::instrument {

bool isSampled(const CallExpr* call) {
    return call->getNumArgs() > 1 && call->getArg(1)->getType()->isSamplerT();
}

const clang::ParmVarDecl* parameterBehind(const Draft& draft, const Expr* value) {
    const Origins::Set origins = draft.origins.ofPointer(value);
    return origins.size() == 1 ? dyn_cast_or_null<clang::ParmVarDecl>(*origins.begin()) : nullptr;
}

Code sizeOfImage(const Draft& draft, const BuiltinEvent& event) {
    const Expr* image = event.call->getArg(0);
    const std::string kind = image->getType().getCanonicalType().getAsString();
    const auto is = [&kind](const char* part) { return kind.find(part) != std::string::npos; };
    // PoCL answers get_image_width wrongly for an image over a buffer.
    if (const clang::ParmVarDecl* parameter = parameterBehind(draft, image); is("_buffer"))
        return parameter
                   ? fmt::format("(int4)((int)_cs->opaque[{}], 0, 0, 0)", parameter->getFunctionScopeIndex())
                   : "(int4)0";
    std::vector<Code> sizes{"width"};
    if (!is("image1d"))
        sizes.emplace_back("height");
    if (is("image3d"))
        sizes.emplace_back("depth");
    if (is("_array") && !isSampled(event.call)) // A sampler always clamps the layer.
        sizes.emplace_back("array_size");
    for (Code& size : sizes)
        size = fmt::format("(int)get_image_{}({})", size, event.arguments[0]);
    sizes.resize(4, "0");
    return fmt::format("(int4)({})", fmt::join(sizes, ", "));
}

Code coordinateOf(const BuiltinEvent& event) {
    const unsigned position = 1 + isSampled(event.call);
    const QualType type = event.call->getArg(position)->getType();
    return fmt::format("({}4)({}{})", type->hasFloatingRepresentation() ? "float" : "int",
                       event.arguments[position],
                       widthOf(type) == 1   ? ", 0, 0, 0"
                       : widthOf(type) == 2 ? ", 0, 0"
                                            : "");
}

} // namespace clscope::instrument
