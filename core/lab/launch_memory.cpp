#include "core/lab/launch_memory.h"

#include "core/api/meanings.h"
#include "core/base/error.h"
#include "core/model/arguments.h"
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

std::array<std::uint32_t, 3> samplerSettingsOf(const model::Model& model, model::ObjectId sampler) {
    using api::Meaning;
    const model::Arguments made(model, model[sampler].createdBy);
    const auto setting = [&](Meaning meaning, std::uint64_t property, std::uint64_t usual) {
        return static_cast<std::uint32_t>(
            made.has(meaning) ? made.number(meaning)
                              : api::propertyIn(made.numbers(Meaning::Properties), property).value_or(usual));
    };
    return {setting(Meaning::Normalized, CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE),
            setting(Meaning::Addressing, CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP),
            setting(Meaning::Filter, CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST)};
}

} // namespace clscope::lab
