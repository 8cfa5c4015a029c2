#include "core/instrument/pass.h"
#include "core/instrument/types.h"

namespace clscope::instrument {
namespace {

class UnsetPass : public Pass {
public:
    using Pass::Pass;

    bool wants(Hook hook, const Stmt* node) override {
        if (hook != Hook::Variable)
            return false;
        const Access access = accessesOf(node).front();
        return draft.initialization.isFlagged(wholeVariableOf(access.place)) &&
               (access.writes || draft.initialization.mayReadUnset(access));
    }

    /// It gets a value, since a compiler may delete code that depends on an undefined one, probes included.
    void onDeclaration(DeclarationEvent& event) override {
        if (!draft.initialization.isFlagged(event.variable))
            return;
        const Code type = builtinName(event.variable->getType());
        event.initializer =
            fmt::format("({} = 0, ({})0)", bitsOf(event.variable),
                        type.empty() ? "__typeof__(" + event.variable->getNameAsString() + ")" : type);
    }

    void onVariable(VariableEvent& event) override {
        const Access& access = event.access;
        const Code bits = bitsOf(event.variable);
        const std::optional<std::uint32_t> picked = componentMaskOf(access.place);
        const std::uint32_t components = picked.value_or(~0U);
        if (access.reads && draft.initialization.mayReadUnset(access)) {
            const bool needsAll =
                picked && !access.writes && goesWholeToGlobalMemory(draft.survey, access.operation);
            event.before += fmt::format(
                "_cs_fault(_cs, &_cs->unset, ({} & {}u) {}, _CS_FAULT({}, _CS_UNWRITTEN, {}), {}); ", bits,
                components, needsAll ? fmt::format("!= {}u", components) : "== 0",
                draft.sites.of(access.place, twin::Site::Kind::Read, access.place->getType()).place,
                draft.sites.objectOf(event.variable),
                widthOf(event.variable->getType()) == 1
                    ? "0"
                    : fmt::format("_cs_lowestBit(~{} & {}u) * sizeof({}.x)", bits, components,
                                  event.variable->getNameAsString()));
        }
        if (access.writes)
            event.after += fmt::format("{} |= {}u; ", bits, components);
    }

    Support support() override {
        return {.constants = "#define _cs_lowestBit(bits) (31 - clz((uint)((bits) & -(bits))))\n",
                .fields = "_cs_Kept unset; ",
                .atEnd = m_bits.empty() ? "" : "_cs_report(_cs, unset); "};
    }

private:
    /// The variable that has a bit for each component that is set. A jump past the declaration leaves all
    /// set.
    Code bitsOf(const VarDecl* variable) {
        const auto [entry, isNew] = m_bits.try_emplace(variable);
        if (isNew) {
            entry->second = draft.newName();
            draft.locals += fmt::format("uint {} = ~0u;\n", entry->second);
        }
        return entry->second;
    }

    std::map<const VarDecl*, Code> m_bits;
};

} // namespace

std::unique_ptr<Pass> unsetPass(Draft& draft) {
    return std::make_unique<UnsetPass>(draft);
}

} // namespace clscope::instrument
