#include "core/instrument/images.h"

#include "core/instrument/types.h"
#include "core/twin/launch.h"

#include <fmt/ranges.h>

namespace clscope::instrument {

namespace {

/// The twin::Extent of a sampler that the code alone tells, or else zero.
std::uint64_t constantSamplerOf(const Draft& draft, const CallExpr* call) {
    using twin::Extent;
    if (!isSampled(call))
        return Extent::isUnclamped.holding(1);
    const Expr* sampler = call->getArg(1);
    const Origins::Set origins = draft.origins.ofPointer(sampler);
    const Expr* value = origins.size() == 1 && *origins.begin() ? (*origins.begin())->getInit() : sampler;
    Expr::EvalResult result;
    if (!value || !value->IgnoreParenImpCasts()->getType()->isIntegerType() ||
        !value->IgnoreParenImpCasts()->EvaluateAsInt(result, draft.survey.context))
        return 0;
    constexpr unsigned addressing = 0xe, normalized = 1;
    const std::uint64_t bits = result.Val.getInt().getZExtValue();
    return Extent::isUnclamped.holding((bits & addressing) == 0) |
           Extent::isNormalized.holding(bits & normalized);
}

} // namespace

Code samplerOf(const Draft& draft, const CallExpr* call) {
    const clang::ParmVarDecl* parameter = isSampled(call) ? parameterBehind(draft, call->getArg(1)) : nullptr;
    return parameter ? fmt::format("_cs->opaque[{}]", parameter->getFunctionScopeIndex())
                     : std::to_string(constantSamplerOf(draft, call));
}

bool mayBeUnclamped(const Draft& draft, const CallExpr* call) {
    return (isSampled(call) && parameterBehind(draft, call->getArg(1))) ||
           twin::Extent::isUnclamped.in(constantSamplerOf(draft, call)) != 0;
}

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
                       event.given[position],
                       widthOf(type) == 1   ? ", 0, 0, 0"
                       : widthOf(type) == 2 ? ", 0, 0"
                                            : "");
}

} // namespace clscope::instrument
