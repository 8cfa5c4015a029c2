#include "core/lab/worker/signature.h"

#include <algorithm>

namespace clscope::lab {

std::string Parameter::declaredType() const {
    switch (kind) {
    case Kind::Global: return (writable ? "global " : "global const ") + typeName + '*';
    case Kind::Constant: return "constant " + typeName + '*';
    case Kind::Local: return "local " + typeName + '*';
    case Kind::Image2D:
    case Kind::Image3D: return (writable ? "write_only " : "read_only ") + typeName;
    default: return typeName;
    }
}

const KernelSignature* Program::find(std::string_view name) const {
    if (name.empty())
        return kernels.size() == 1 ? kernels.data() : nullptr;
    const auto found = std::ranges::find(kernels, name, &KernelSignature::name);
    return found == kernels.end() ? nullptr : &*found;
}

} // namespace clscope::lab
