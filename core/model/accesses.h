#pragma once

#include "core/model/arguments.h"

namespace clscope::model {

/// Bytes of a root memory object: `slices` times `rows` runs of `width` bytes. An image counts as tightly
/// packed.
struct Region {
    std::uint64_t offset = 0;
    std::uint64_t width = 0;
    std::uint64_t rows = 1;
    std::uint64_t slices = 1;
    std::uint64_t rowPitch = 0;
    std::uint64_t slicePitch = 0;

    std::uint64_t bytes() const { return width * rows * slices; }
    /// One past the last byte.
    std::uint64_t end() const { return offset + (slices - 1) * slicePitch + (rows - 1) * rowPitch + width; }
    bool operator==(const Region&) const = default;
};

/// One memory object that a command uses.
struct MemoryAccess {
    ObjectId object; ///< As the program named it.
    ObjectId root;   ///< What `region` is measured in.
    Region region;
    /// A map has its flags' access, and an unmap its mapping's write access. Migration has none.
    api::Access access = api::Access::None;
    /// A kernel's accesses can't be seen. False where this is only what the parameter's type and the object's
    /// flags allow; true for a transfer, and for a parameter that is const, constant, read_only or
    /// write_only.
    bool certain = true;
    int kernelArgument = -1;
};

/// The memory that a command uses, or would have used had it been accepted. For a kernel it depends only on
/// Command::launch.
std::vector<MemoryAccess> accessesOf(const Model& model, CommandId command);

/// The bytes that a read, write, copy, fill, map or unmap covers; zero for other commands.
std::uint64_t transferBytes(const Model& model, CommandId command);

} // namespace clscope::model
