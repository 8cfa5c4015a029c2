#include "core/lab/launch_memory.h"

#include "core/base/error.h"
#include "core/model/details.h"

#include <algorithm>

namespace clscope::lab {

std::vector<MemoryBlock> memoryBlocksOf(const model::Model& model, const model::CapturedLaunch& launch) {
    std::vector<model::Snapshot> snapshots = launch.snapshots;
    std::ranges::sort(snapshots, {}, [&](const model::Snapshot& snapshot) {
        const model::Placement placement = placementOf(model, snapshot.object);
        return std::tuple(placement.root, placement.offset, ~snapshot.before.size);
    });
    std::vector<MemoryBlock> blocks;
    for (const model::Snapshot& snapshot : snapshots) {
        const auto [root, offset] = placementOf(model, snapshot.object);
        const std::string before = snapshot.before.read(model);
        if (blocks.empty() || blocks.back().root != root ||
            offset - blocks.back().offset >= blocks.back().before.size()) {
            blocks.push_back({root, offset, snapshot.object, before, before});
        } else if (model[snapshot.object].kind == api::ObjectKind::Image ||
                   (blocks.back().object && model[blocks.back().object].kind == api::ObjectKind::Image)) {
            throw Error("the lab has no images that share their memory with another argument");
        }
        MemoryBlock& block = blocks.back();
        const std::uint64_t start = offset - block.offset;
        if (const std::uint64_t known = block.before.size() - start; known < before.size()) {
            block.before.append(before, known);
            block.after.append(before, known);
            block.object = {};
        }
        if (snapshot.after.size == before.size())
            block.after.replace(start, before.size(), snapshot.after.read(model));
    }
    return blocks;
}

} // namespace clscope::lab
