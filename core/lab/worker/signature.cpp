#include "core/lab/worker/signature.h"

#include <algorithm>

namespace clscope::lab {

bool Parameter::hasNamedType() const {
    return !element && kind() >= Kind::Value && kind() <= Kind::Local && typeName() != "void";
}

std::string Parameter::declaredType() const {
    switch (kind()) {
    case Kind::Global: return (isReadOnly() ? "global const " : "global ") + typeName() + '*';
    case Kind::Constant: return "constant " + typeName() + '*';
    case Kind::Local: return "local " + typeName() + '*';
    case Kind::Image: return (isReadOnly() ? "read_only " : "write_only ") + typeName();
    default: return typeName();
    }
}

const KernelSignature* Program::find(std::string_view name) const {
    if (name.empty())
        return kernels.size() == 1 ? kernels.data() : nullptr;
    const auto found = std::ranges::find(kernels, name, &KernelSignature::name);
    return found == kernels.end() ? nullptr : &*found;
}

} // namespace clscope::lab
