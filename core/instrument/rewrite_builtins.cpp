#include "core/instrument/rewriter.h"
#include "core/instrument/types.h"

#include <fmt/ranges.h>

namespace clscope::instrument {
namespace {

std::string callOf(const CallExpr* call, const std::vector<std::string>& arguments) {
    return fmt::format("{}({})", calledName(call), fmt::join(arguments, ", "));
}

std::size_t positionOf(const CallExpr* call, const Expr* argument) {
    return std::find(call->arg_begin(), call->arg_end(), argument) - call->arg_begin();
}

/// The call, made only if `allowed`.
std::string guarded(const CallExpr* call, const std::string& statements, const std::string& allowed,
                    const std::vector<std::string>& arguments, const std::string& type,
                    const std::string& otherwise) {
    if (call->getType()->isVoidType())
        return fmt::format("({{ {}if ({}) {}; }})", statements, allowed, callOf(call, arguments));
    return fmt::format("({{ {}{} _cs_result = {}; if ({}) _cs_result = {}; _cs_result; }})", statements, type,
                       otherwise, allowed, callOf(call, arguments));
}

} // namespace

std::optional<Rewriter::Code> Rewriter::rewriteBuiltin(const CallExpr* call) {
    switch (builtinOf(call)) {
    case Builtin::Load:
    case Builtin::Store:
    case Builtin::Atomic:
    case Builtin::SecondResult:
        return accessesOf(call).empty() ? std::nullopt : std::optional(rewriteMemoryBuiltin(call));
    case Builtin::Copy: return rewriteCopy(call);
    case Builtin::Barrier:
    case Builtin::Collective: return rewriteCollective(call);
    case Builtin::Multiply24: return rewriteMultiply24(call);
    case Builtin::ImageRead: return rewriteImageAccess(call);
    case Builtin::ImageWrite:
        return m_blocks ? fmt::format("({{ {}}})", argumentsAlone(call)) : rewriteImageAccess(call);
    default:
        if (m_blocks && calledName(call) == "printf")
            return fmt::format("({{ {}0; }})", argumentsAlone(call));
        return rewriteFloatOperation(call);
    }
}

std::vector<Rewriter::Code> Rewriter::holdArguments(const CallExpr* call, Code& statements) {
    std::vector<Code> arguments;
    for (const Expr* argument : call->arguments()) {
        const bool isOption =
            argument->getType()->isEnumeralType(); // Such as a memory order, which should stay constant.
        arguments.push_back(isPlainData(argument->getType()) && !isOption ? hold(argument, statements)
                                                                          : checked(argument));
    }
    return arguments;
}

/// Statements that evaluate the arguments, in place of a call that a counting twin must not make.
Rewriter::Code Rewriter::argumentsAlone(const CallExpr* call) {
    Code statements;
    for (const Expr* argument : call->arguments())
        if (isPlainData(argument->getType()))
            statements += fmt::format("(void){}; ", checked(argument));
    return statements;
}

Rewriter::Code Rewriter::rewriteMemoryBuiltin(const CallExpr* call) {
    const Builtin builtin = builtinOf(call);
    const std::string name = calledName(call);
    const std::vector<Access> accesses = accessesOf(call);
    std::vector<Code> bounds;
    bounds.reserve(accesses.size());
    for (const Access& access : accesses)
        bounds.push_back(boundsOf(m_origins.stepOfPointer(access.pointer)));
    Code statements;
    const std::vector<Code> arguments = holdArguments(call, statements);

    std::vector<Code> permissions;
    for (const Access& access : accesses) {
        const std::size_t position = positionOf(call, access.pointer);
        const QualType element = access.pointer->getType()->getPointeeType();
        using Kind = twin::Site::Kind;
        const bool isAtomic = builtin == Builtin::Atomic && position == 0;
        const std::uint32_t site = siteOf(call,
                                          isAtomic        ? Kind::Atomic
                                          : access.writes ? Kind::Write
                                                          : Kind::Read,
                                          element, access.pointer);
        twin::Site& described = m_twin.sites[site];
        described.alignment = std::max<std::uint32_t>(described.bytes, 1);
        Code address = addressOf(arguments[position], spaceOf(element)), bits = "0";
        if (builtin == Builtin::Load || builtin == Builtin::Store) {
            const QualType vector = builtin == Builtin::Load ? call->getType() : call->getArg(0)->getType();
            const bool isAligned = name.find("a_half") != std::string::npos;
            const unsigned stride =
                described.bytes * (isAligned && widthOf(vector) == 3 ? 4 : widthOf(vector));
            address += fmt::format(" + (long)(ptrdiff_t){} * {}", arguments[position - 1], stride);
            described.alignment = isAligned ? stride : described.bytes;
            described.bytes *= widthOf(vector);
            bits = builtin == Builtin::Store ? bitsOf(m_context, arguments[0], vector) : bits;
        }
        permissions.push_back(permission(access, bounds[permissions.size()], address,
                                         std::to_string(described.bytes), site, "0xffff", bits));
    }
    // A compare-and-swap that is not made must seem to succeed, or its loop would never end.
    const Code otherwise = name.ends_with("cmpxchg")                     ? arguments[1]
                           : name.find("compare_exchange") != Code::npos ? "1"
                                                                         : "0";
    return guarded(call, statements, fmt::format("{}", fmt::join(permissions, " & ")), arguments,
                   typeOf(call), otherwise);
}

Rewriter::Code Rewriter::rewriteCopy(const CallExpr* call) {
    const std::vector<Access> accesses = accessesOf(call);
    const std::array bounds{boundsOf(m_origins.stepOfPointer(call->getArg(0))),
                            boundsOf(m_origins.stepOfPointer(call->getArg(1)))};
    Code statements;
    std::vector<Code> arguments = holdArguments(call, statements);
    std::vector<Code> permissions;
    for (const std::size_t side : {0, 1}) {
        const QualType element = call->getArg(side)->getType()->getPointeeType();
        const bool strides = call->getNumArgs() == 5 && spaceOf(element) != twin::Space::Local;
        permissions.push_back(fmt::format(
            "_cs_copy(_cs, _cs_deep, {}, {}, sizeof(*{}), {}, {}, {}, {})", bounds[side],
            addressOf(arguments[side], spaceOf(element)), arguments[side], arguments[2],
            strides ? arguments[3] : "1",
            siteOf(call, side == 0 ? twin::Site::Kind::Write : twin::Site::Kind::Read, element), side == 0));
    }
    if (m_blocks)
        statements += fmt::format("_cs->counts[{}] += _cs_inGroup() == 0 ? {} : 0; ",
                                  m_blocks->probeOf(call->getArg(0))->block, arguments[2]);
    // The call stays, since the group waits for its event.
    statements += fmt::format("{0} = {1} & {2} ? {0} : 0; ", arguments[2], permissions[0], permissions[1]);
    return fmt::format("({{ {}{}{}; }})", statements, reachForks(call), callOf(call, arguments));
}

Rewriter::Code Rewriter::rewriteCollective(const CallExpr* call) {
    if (builtinOf(call) != Builtin::Barrier)
        return fmt::format("({{ {}{}; }})", reachForks(call), partsChecked(call));
    const bool maySplitWarps = m_request.target == twin::Target::Nvidia && !m_forks.empty();
    const bool isRepeatable = !call->getArg(0)->HasSideEffects(m_context);
    return fmt::format("({{ {}_cs_pass(_cs, {}); {}; }})", reachForks(call),
                       isRepeatable ? m_text.original(call->getArg(0)) : "~0u",
                       maySplitWarps && isRepeatable ? "_cs_splitBarrier()" : partsChecked(call));
}

Rewriter::Code Rewriter::rewriteMultiply24(const CallExpr* call) {
    Code statements;
    const std::vector<Code> arguments = holdArguments(call, statements);
    for (const std::size_t i : {0, 1}) {
        const Expr* factor = call->getArg(i);
        const bool isSigned = factor->getType()->hasSignedIntegerRepresentation();
        if (const auto values = m_intervals.of(factor);
            values && values->low >= -(1 << 23) && values->high < 1 << 23)
            continue;
        const unsigned width = widthOf(factor->getType());
        for (unsigned k = 0; k < width; ++k)
            statements += fmt::format("_cs_check(_cs, _cs_deep, (uint){0} + {1} >= 1u << 24, _CS_FAULT({2}, "
                                      "_CS_UNDEFINED, 0), (long){0}); ",
                                      width == 1 ? arguments[i] : fmt::format("{}.s{:x}", arguments[i], k),
                                      isSigned ? 1 << 23 : 0,
                                      siteOf(call, twin::Site::Kind::Multiplication, factor->getType()));
    }
    return fmt::format("({{ {}{}; }})", statements, callOf(call, arguments));
}

/// Bit 0 says that the sampler does not clamp, and bit 1 that its coordinates are normalized.
std::optional<Rewriter::Code> Rewriter::traitsOfSampler(const Expr* sampler) const {
    const Origins::Set origins = m_origins.ofPointer(sampler);
    const VarDecl* variable = origins.size() == 1 ? *origins.begin() : nullptr;
    unsigned position = 0;
    for (const clang::ParmVarDecl* parameter : m_survey.kernel.parameters()) {
        if (parameter == variable && position < 16)
            return fmt::format("(_cs->samplers >> {})", 2 * position);
        position += parameter->getType()->isSamplerT();
    }
    const Expr* value = variable ? variable->getInit() : sampler;
    constexpr unsigned addressing = 0xe, normalized = 1;
    if (Expr::EvalResult bits; value && value->IgnoreParenImpCasts()->getType()->isIntegerType() &&
                               value->IgnoreParenImpCasts()->EvaluateAsInt(bits, m_context) &&
                               (bits.Val.getInt().getZExtValue() & addressing) == 0)
        return bits.Val.getInt().getZExtValue() & normalized ? "3" : "1";
    return {};
}

std::optional<Rewriter::Code> Rewriter::rewriteImageAccess(const CallExpr* call) {
    const bool writes = builtinOf(call) == Builtin::ImageWrite;
    const bool samples = call->getNumArgs() > 1 && call->getArg(1)->getType()->isSamplerT();
    const std::optional<Code> traits = samples ? traitsOfSampler(call->getArg(1)) : "1";
    if (!traits || call->getNumArgs() != (writes || samples ? 3 : 2))
        return {};
    Code statements;
    const std::vector<Code> arguments = holdArguments(call, statements);

    const std::string kind = call->getArg(0)->getType().getCanonicalType().getAsString();
    const auto is = [&kind](const char* part) { return kind.find(part) != std::string::npos; };
    std::vector<Code> sizes{"width"};
    if (!is("image1d"))
        sizes.emplace_back("height");
    if (is("image3d"))
        sizes.emplace_back("depth");
    if (is("_array") && !samples) // A sampler always clamps the layer.
        sizes.emplace_back("array_size");
    for (Code& size : sizes)
        size = fmt::format("(int)get_image_{}({})", size, arguments[0]);
    sizes.resize(4, "0");
    const Code size = fmt::format("(int4)({})", fmt::join(sizes, ", "));

    const QualType type = call->getArg(1 + samples)->getType();
    const bool isFloat = type->hasFloatingRepresentation();
    const unsigned width = widthOf(type);
    Code at = fmt::format("({}4)({}{})", isFloat ? "float" : "int", arguments[1 + samples],
                          width == 1   ? ", 0, 0, 0"
                          : width == 2 ? ", 0, 0"
                                       : "");
    if (isFloat)
        at = fmt::format("_cs_pixelAt({}, {}, {} & 2)", at, size, *traits);
    const Origins::Set images = m_origins.ofPointer(call->getArg(0));
    const Code allowed =
        fmt::format("_cs_pixel(_cs, _cs_deep, {} & 1, {}, {}, {}, {})", *traits, at, size,
                    siteOf(call, writes ? twin::Site::Kind::Write : twin::Site::Kind::Read),
                    images.size() == 1 && *images.begin() ? objectOf(*images.begin()) : twin::unknownObject);
    return guarded(call, statements, allowed, arguments, typeOf(call), "0");
}

} // namespace clscope::instrument
