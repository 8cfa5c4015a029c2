#include "core/instrument/builtins.h"
#include "core/instrument/embedded.h"
#include "core/instrument/pass.h"
#include "core/instrument/sought_stores.h"
#include "core/instrument/types.h"
#include "core/instrument/watched.h"

#include <fmt/format.h>

namespace clscope::instrument {
namespace {

class ScoutPass : public Pass {
public:
    explicit ScoutPass(Draft& shared) : Pass(shared), m_watched(watchedExpressionOf(shared.survey)) {}

    bool wants(const Access& access) override {
        const twin::Space space = draft.origins.spaceReachedBy(access);
        return access.writes && (space == twin::Space::Global || space == twin::Space::Generic);
    }

    bool wants(Hook hook, const Stmt* node) override {
        if (hook == Hook::Builtin)
            return builtinOf(node) == Builtin::ImageWrite || builtinOf(node) == Builtin::Copy;
        return hook == Hook::Value && node == m_watched;
    }

    void onMemory(MemoryEvent& event) override {
        event.before += fmt::format("_cs_hit(_cs, {}); ", isSoughtStore(draft, event));
    }

    void onBuiltin(BuiltinEvent& event) override {
        event.before += fmt::format("_cs_hit(_cs, {}); ", isSoughtStore(draft, event));
    }

    Code onValue(const Expr* expression, const Code& value) override {
        const QualType type = expression->getType();
        draft.twin.watchedType = type->isBooleanType() || type->isEnumeralType() ? "int" : builtinName(type);
        Code holds = widthOf(type) == 1 ? value + " != 0" : "false";
        for (unsigned i = 0; widthOf(type) > 1 && i < widthOf(type); ++i)
            holds += fmt::format(" | ({}.s{:x} != 0)", value, i);
        return fmt::format("_cs_arrive(_cs, {}); _cs_elementOf(_cs, VALUES, {}) = {}; ", holds,
                           draft.twin.watchedType, value);
    }

    Support support() override {
        Code atEnd;
        if (m_watched)
            atEnd += "_cs_elementOf(_cs, ARRIVALS, uint) = _cs->arrivals; "
                     "_cs_elementOf(_cs, FIRSTS, uint) = _cs->first; ";
        if (draft.request.endsLoops)
            atEnd += "_cs_elementOf(_cs, STUCK_SITES, uint) = _cs->stuckSite; ";
        return {.fields = "uint hitBarriers; uint arrivals; uint first; ",
                .functions = clscope_pass_scout,
                .atEnd = atEnd + "_cs_endScout(_cs); "};
    }

private:
    const Expr* m_watched;
};

} // namespace

std::unique_ptr<Pass> scoutPass(Draft& draft) {
    return std::make_unique<ScoutPass>(draft);
}

} // namespace clscope::instrument
