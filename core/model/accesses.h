#pragma once

#include "core/model/arguments.h"

namespace clscope::model {

using api::Region;

/// One memory object that a command uses.
struct MemoryAccess {
    ObjectId object; ///< As the program named it.
    ObjectId root;   ///< What `region` is measured in.
    Region region;   ///< An image with memory of its own counts as tightly packed.
    /// A map has its flags' access, and an unmap its mapping's write access. Migration has none.
    api::Access access = api::Access::None;
    /// A kernel's accesses can't be seen. False where this is only what the parameter's type and the object's
    /// flags allow; true for a transfer, and for a parameter that is const, constant, read_only or
    /// write_only.
    bool certain = true;
    int kernelArgument = -1;
    /// It is SVM in the place of a read's or a write's host memory, which may well be mapped.
    bool asHostMemory = false;
};

/// The memory that a command uses, or would have used had it been accepted. For a kernel it depends only on
/// Command::launch, unless the launch was checked.
std::vector<MemoryAccess> accessesOf(const Model& model, CommandId command);

/// The bytes that a read, write, copy, fill, map or unmap covers; zero for other commands.
std::uint64_t transferBytes(const Model& model, CommandId command);

} // namespace clscope::model
