#include "core/instrument/embedded.h"
#include "core/instrument/images.h"
#include "core/instrument/types.h"
#include "core/instrument/values.h"
#include "core/twin/launch.h"

#include <fmt/ranges.h>

// A bad access goes to spare memory: the probe chooses between two addresses, and the access is always made.
// So it needs no branch. A work-item keeps its first fault in registers, and reports it as it ends.
//
// Pointers carry their bounds in a companion variable, through assignments, calls and returns. A table of
// ranges alone is slower, and can't see an overrun that lands in another buffer. Sizes arrive as kernel
// arguments, which cost no load.
//
// What intervals.h can prove is not checked. For that a twin may rely on the first local size, and a general
// one is built for a larger. The inspecting twin never does, so it can be built before its launch.

namespace clscope::instrument {
namespace {

class BoundsPass : public Pass {
public:
    using Pass::Pass;

    bool wants(const Access& access) override { return !draft.isProven(access); }

    bool wants(Hook hook, const Stmt* node) override {
        const Builtin builtin = hook == Hook::Builtin ? builtinOf(node) : Builtin::None;
        if (builtin != Builtin::ImageRead && builtin != Builtin::ImageWrite)
            return builtin == Builtin::Copy;
        const auto* call = cast<CallExpr>(node);
        return call->getNumArgs() == (builtin == Builtin::ImageWrite || isSampled(call) ? 3 : 2) &&
               mayBeUnclamped(draft, call);
    }

    void onMemory(MemoryEvent& event) override {
        const twin::Site& site = draft.sites.site(event.site);
        const bool makesAddresses = draft.castsPointers || draft.origins.of(event.access).contains(nullptr);
        event.allowed = draft.newName();
        event.fault = draft.newName();
        event.before +=
            fmt::format("_cs_Fault {0}; bool {1} = _cs_check(_cs, &{0}, {2}, {3}, {4}, {5}, {6}, {7}); ",
                        event.fault, event.allowed, event.bounds, event.address, site.bytes, site.alignment,
                        makesAddresses, event.site.place);
        checkLocalArguments(event, site.alignment);
    }

    void onBuiltin(BuiltinEvent& event) override {
        if (builtinOf(event.call) == Builtin::Copy)
            checkCopy(event);
        else
            checkPixel(event);
    }

    Support support() override {
        const twin::Purpose purpose = draft.request.purpose;
        const bool reports = purpose == twin::Purpose::Check || purpose == twin::Purpose::Inspect;
        Support own{.fields = "_cs_Kept underaligned; ", .functions = clscope_pass_bounds};
        if (reports)
            own.atEnd = fmt::format("_cs_report(_cs, fault); {}if (_CS_FINDS) {{ _CS_IF(_cs->flags != 0) "
                                    "_cs_setBits(_cs_reportOf(_cs), 0, _cs->flags); }} ",
                                    m_widensLocalArgument ? "_cs_report(_cs, underaligned); " : "");
        return own;
    }

private:
    /// A device need only align a local argument for its own type. The access is still made where it lies
    /// well.
    void checkLocalArguments(MemoryEvent& event, std::uint32_t needed) {
        for (const VarDecl* origin : draft.origins.of(event.access)) {
            if (!origin || origin->getDeclContext() != &draft.survey.kernel ||
                !origin->getType()->isPointerType() || !isa<clang::ParmVarDecl>(origin))
                continue;
            const QualType declared = origin->getType()->getPointeeType();
            if (spaceOf(declared) != twin::Space::Local || declared->isIncompleteType())
                continue;
            const std::uint32_t sure = draft.survey.context.getTypeAlignInChars(declared).getQuantity();
            if (sure >= needed || mayBeAlignedByHand(origin))
                continue;
            m_widensLocalArgument = true;
            event.before += fmt::format("_cs_keepFirst(&_cs->underaligned, {0}.whole == {1}, _CS_FAULT({2}, "
                                        "_CS_UNDERALIGNED, {1}), {3}); ",
                                        event.bounds, draft.sites.objectOf(origin), event.site.place, sure);
        }
    }

    /// That takes its address as a number.
    bool mayBeAlignedByHand(const VarDecl* argument) const {
        return std::ranges::any_of(draft.survey.nodes, [&](const Stmt* node) {
            const auto* conversion = dyn_cast<clang::CastExpr>(node);
            return conversion && conversion->getCastKind() == clang::CK_PointerToIntegral &&
                   draft.origins.ofPointer(conversion->getSubExpr()).contains(argument);
        });
    }

    void checkCopy(BuiltinEvent& event) {
        const CallExpr* call = event.call;
        std::vector<Code> fits;
        for (const std::size_t side : {0, 1}) {
            const QualType element = call->getArg(side)->getType()->getPointeeType();
            const bool strides = call->getNumArgs() == 5 && spaceOf(element) != twin::Space::Local;
            const auto kind = side == 0 ? twin::Site::Kind::Write : twin::Site::Kind::Read;
            fits.push_back(fmt::format("_cs_checkCopy(_cs, {}, {}, {}, {}, {}, {})", event.bounds[side],
                                       addressOf(event.arguments[side], spaceOf(element)),
                                       bytesOf(draft.survey.context, element), event.arguments[2],
                                       strides ? event.arguments[3] : "1",
                                       draft.sites.of(call, kind, element).place));
        }
        // The call stays, since the group waits for its event.
        const Code count = draft.newName();
        event.before +=
            fmt::format("size_t {} = {} ? {} : 0; ", count, fmt::join(fits, " & "), event.arguments[2]);
        event.arguments[2] = count;
    }

    void checkPixel(BuiltinEvent& event) {
        using twin::Extent;
        const CallExpr* call = event.call;
        const bool writes = builtinOf(call) == Builtin::ImageWrite;
        const Code size = sizeOfImage(draft, event), sampler = samplerOf(draft, call),
                   inside = draft.newName();
        Code& coordinate = event.arguments[1 + isSampled(call)];
        const QualType type = call->getArg(1 + isSampled(call))->getType();
        Code at = coordinateOf(event);
        if (type->hasFloatingRepresentation())
            at = fmt::format("_cs_pixelAt({}, {}, {} & {})", at, size, sampler,
                             Extent::isNormalized.holding(1));
        const clang::ParmVarDecl* image = parameterBehind(draft, call->getArg(0));
        event.before +=
            fmt::format("bool {} = _cs_checkPixel(_cs, {} & {}, {}, {}, {}, {}); ", inside, sampler,
                        Extent::isUnclamped.holding(1), at, size,
                        draft.sites.of(call, writes ? twin::Site::Kind::Write : twin::Site::Kind::Read).place,
                        image ? draft.sites.objectOf(image) : twin::unknownObject);
        event.allowed = inside;
        // An image has no spare pixel, so this one check needs a branch.
        if (writes) {
            event.onlyIf = inside;
            return;
        }
        coordinate = fmt::format("({} ? {} : ({})0)", inside, coordinate, builtinName(type));
        event.after +=
            fmt::format("{0} = {1} ? {0} : ({2})0; ", event.result, inside, builtinName(call->getType()));
    }

    bool m_widensLocalArgument = false;
};

} // namespace

std::unique_ptr<Pass> boundsPass(Draft& draft) {
    return std::make_unique<BoundsPass>(draft);
}

} // namespace clscope::instrument
