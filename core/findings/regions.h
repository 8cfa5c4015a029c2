#pragma once

#include "core/model/accesses.h"

/// Which bytes commands touch, for the rules about memory.
namespace clscope::findings {

bool overlap(const model::Region& one, const model::Region& other);
/// Whether `outer` is sure to hold every byte of `inner`.
bool covers(const model::Region& outer, const model::Region& inner);

/// "reads", "writes", "may write"
std::string verbOf(const model::MemoryAccess& access);

/// A set of bytes of one memory object.
class ByteSet {
public:
    void insert(const model::Region& region);
    /// How many of the region's bytes are in the set.
    std::uint64_t countOf(const model::Region& region) const;

private:
    std::map<std::uint64_t, std::uint64_t> m_runs; ///< From start to end; they neither overlap nor touch.
};

/// model::accessesOf() for a pass over the commands: one that is like the one before is not decoded again.
class AccessReader {
public:
    explicit AccessReader(const model::Model& model) : m_model(model) {}

    /// Valid until the next call.
    std::span<const model::MemoryAccess> of(model::CommandId command);

private:
    const model::Model& m_model;
    model::LaunchId m_launch;
    std::vector<model::MemoryAccess> m_ofLaunch;
    std::vector<model::MemoryAccess> m_ofTransfer;
};

/// Tells the memory that the host or a kernel can reach with no command that names it.
class HiddenAccess {
public:
    explicit HiddenAccess(const model::Model& model);

    bool reaches(model::ObjectId root) const;

private:
    const model::Model& m_model;
    std::vector<std::uint64_t> m_hostPointers; ///< Of CL_MEM_USE_HOST_PTR objects, sorted.
};

} // namespace clscope::findings
