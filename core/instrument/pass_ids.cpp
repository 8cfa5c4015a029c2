#include "core/instrument/builtins.h"
#include "core/instrument/embedded.h"
#include "core/instrument/pass.h"
#include "core/twin/orders.h"

#include <fmt/format.h>

#include <algorithm>

namespace clscope::instrument {
namespace {

class IdsPass : public Pass {
public:
    using Pass::Pass;

    bool wants(Hook hook, const Stmt* node) override {
        if (hook != Hook::Builtin || builtinOf(node) != Builtin::Other)
            return false;
        const std::string name = calledName(cast<CallExpr>(node));
        return isLinear(name) || std::ranges::count(twin::shiftedFunctions, shiftedAs(name)) > 0;
    }

    void onBuiltin(BuiltinEvent& event) override {
        const std::string name = calledName(event.call);
        event.instead = isLinear(name) ? fmt::format("_cs_{}(_cs)", name)
                                       : fmt::format("({0}({1}) + _cs_shift(_cs, _CS_SHIFT_{2}, {1}))", name,
                                                     event.arguments.at(0), shiftedAs(name));
    }

    Support support() override {
        Support own{.functions = clscope_pass_ids};
        for (std::size_t i = 0; i < twin::shiftedFunctions.size(); ++i)
            own.constants += fmt::format("#define _CS_SHIFT_{} {}\n", twin::shiftedFunctions[i], i);
        return own;
    }

private:
    static bool isLinear(std::string_view name) {
        return name == "get_global_linear_id" || name == "get_local_linear_id";
    }

    static std::string shiftedAs(const std::string& name) {
        return name == "get_enqueued_local_size" ? "get_local_size" : name;
    }
};

} // namespace

std::unique_ptr<Pass> idsPass(Draft& draft) {
    return std::make_unique<IdsPass>(draft);
}

} // namespace clscope::instrument
