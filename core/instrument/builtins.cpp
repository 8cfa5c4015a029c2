#include "core/instrument/builtins.h"

#include "core/instrument/types.h"

namespace clscope::instrument {

const FunctionDecl* calleeOf(const Stmt* node) {
    const auto* call = dyn_cast<CallExpr>(node);
    return call && call->getDirectCallee() ? call->getDirectCallee()->getDefinition() : nullptr;
}

std::string calledName(const CallExpr* call) {
    return call->getDirectCallee() ? call->getDirectCallee()->getNameAsString() : "";
}

Builtin builtinOf(const Stmt* node) {
    const auto* call = dyn_cast<CallExpr>(node);
    if (!call || calleeOf(call))
        return Builtin::None;
    // The first prefix that matches counts.
    static const std::vector<std::pair<std::string_view, Builtin>> prefixes{
        {"vload", Builtin::Load},
        {"vstore", Builtin::Store},
        {"atomic_work_item_fence", Builtin::Fence},
        {"mem_fence", Builtin::Fence},
        {"read_mem_fence", Builtin::Fence},
        {"write_mem_fence", Builtin::Fence},
        {"atomic_", Builtin::Atomic},
        {"atom_", Builtin::Atomic},
        {"sincos", Builtin::SecondResult},
        {"fract", Builtin::SecondResult},
        {"frexp", Builtin::SecondResult},
        {"modf", Builtin::SecondResult},
        {"remquo", Builtin::SecondResult},
        {"lgamma_r", Builtin::SecondResult},
        {"async_work_group_copy_", Builtin::Collective},
        {"async_work_group_copy", Builtin::Copy},
        {"async_work_group_strided_copy", Builtin::Copy},
        {"barrier", Builtin::Barrier},
        {"work_group_barrier", Builtin::Barrier},
        {"work_group_", Builtin::Collective},
        {"wait_group_events", Builtin::Wait},
        {"sub_group_barrier", Builtin::SubGroupBarrier},
        {"sub_group_broadcast_first", Builtin::SubGroup},
        {"sub_group_broadcast", Builtin::SubGroupCollective},
        {"sub_group_reduce", Builtin::SubGroupCollective},
        {"sub_group_scan", Builtin::SubGroupCollective},
        {"sub_group_all", Builtin::SubGroupCollective},
        {"sub_group_any", Builtin::SubGroupCollective},
        {"intel_sub_group_block_read", Builtin::BlockRead},
        {"intel_sub_group_block_write", Builtin::BlockWrite},
        {"sub_group_", Builtin::SubGroup},
        {"intel_sub_group_", Builtin::SubGroup},
        {"mul24", Builtin::Multiply24},
        {"mad24", Builtin::Multiply24},
        {"read_image", Builtin::ImageRead},
        {"write_image", Builtin::ImageWrite},
        {"prefetch", Builtin::Harmless},
        {"printf", Builtin::Print},
        {"get_fence", Builtin::Harmless},
        {"to_", Builtin::Harmless},
    };
    const FunctionDecl* callee = call->getDirectCallee();
    const std::string_view name = callee && callee->getIdentifier() ? callee->getName() : "";
    for (const auto& [prefix, builtin] : prefixes)
        if (name.starts_with(prefix))
            return builtin;
    return Builtin::Other;
}

unsigned widthOfMemoryCall(const CallExpr* call) {
    switch (builtinOf(call)) {
    case Builtin::Load:
    case Builtin::BlockRead: return widthOf(call->getType());
    case Builtin::Store: return widthOf(call->getArg(0)->getType());
    case Builtin::BlockWrite: return widthOf(call->getArg(1)->getType());
    default: return 1;
    }
}

} // namespace clscope::instrument
