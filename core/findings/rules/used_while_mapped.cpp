#include "core/findings/inspection.h"
#include "core/findings/ordering.h"
#include "core/findings/regions.h"

namespace clscope::findings {
namespace {

struct OpenMapping {
    const model::Mapping* mapping = nullptr;
    model::MemoryAccess access;
};

/// A region mapped for reading may be read by commands too. One mapped for writing belongs to the host.
bool intrudes(const model::MemoryAccess& use, const OpenMapping& open) {
    return use.access != api::Access::None && !use.asHostMemory &&
           (writes(use.access) || writes(open.access.access)) && overlap(use.region, open.access.region);
}

/// A command can be enqueued during the mapping, and held back by a user event until the unmap.
bool heldBack(Inspection& inspection, CommandId command, const model::Mapping& mapping) {
    const Model& model = inspection.model;
    if (!inspection.made(Function::clCreateUserEvent))
        return false;
    const Ordering& ordering = inspection.ordering();
    const Nanoseconds unmapped = mapping.unmap ? model[model[mapping.unmap].call].start : model::never;
    const bool beforeUnmap = mapping.unmap && ordering.queuedBehind(command, mapping.unmap);
    return (ordering.earliestStart(command) >= unmapped && !beforeUnmap) ||
           ordering.knownOverAt(command) <= ordering.earliestStart(mapping.map);
}

void reportIntrusion(Inspection& inspection, CommandId command, const model::MemoryAccess& use,
                     const OpenMapping& open) {
    const Model& model = inspection.model;
    Finding* finding = inspection.claim(Rule::UsedWhileMapped, Severity::Warning, command);
    if (!finding)
        return;
    const bool forWriting = writes(open.access.access);
    const std::string verb = model[command].kind == api::CommandKind::Map ? "maps"
                             : forWriting && !use.certain                 ? "may use"
                                                                          : verbOf(use);
    finding->message =
        fmt::format("{} {} {} while {} is mapped for {}.", capitalized(actorOf(model, command)), verb,
                    reachedObject(model, command, use.object, use.kernelArgument),
                    use.object == open.mapping->object
                        ? "it"
                        : nameOf(model, open.mapping->object) + ", which shares those bytes,",
                    forWriting ? "writing" : "reading");
    finding->advice =
        "The result is undefined, though it often looks right on a CPU. Enqueue the unmap before "
        "this command, and map again afterwards.";
    finding->object = use.object;
    finding->related.push_back({"mapped here", model[open.mapping->map].call});
    if (open.mapping->unmap)
        finding->related.push_back({"unmapped here", model[open.mapping->unmap].call});
}

} // namespace

void findUsesWhileMapped(Inspection& inspection) {
    constexpr std::size_t maxOpenPerObject = 64;
    const Model& model = inspection.model;
    if (model.mappings.empty())
        return;
    AccessReader accesses(model);
    std::unordered_map<ObjectId, std::vector<OpenMapping>> openByRoot;
    auto next = model.mappings.begin();
    // If a mapping is never unmapped this becomes the empty id, which sorts after every command.
    CommandId lastUnmap(0);
    for (const CommandId id : model.commands.ids()) {
        const bool maps = next != model.mappings.end() && next->map == id;
        const model::Mapping* mapping = maps ? &*next++ : nullptr;
        if ((!maps && id >= lastUnmap) || model[model[id].call].failed() ||
            model[id].kind == api::CommandKind::Unmap)
            continue;
        for (const model::MemoryAccess& use : accesses.of(id)) {
            if ((model[use.root].flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0 ||
                (!maps && !openByRoot.contains(use.root)))
                continue;
            std::vector<OpenMapping>& open = openByRoot[use.root];
            std::erase_if(open, [&](const OpenMapping& other) { return other.mapping->unmap < id; });
            for (const OpenMapping& other : open)
                if (!inspection.claimed(model[id].call) && intrudes(use, other) &&
                    !heldBack(inspection, id, *other.mapping))
                    reportIntrusion(inspection, id, use, other);
            if (maps && open.size() < maxOpenPerObject) {
                open.push_back({mapping, use});
                lastUnmap = std::max(lastUnmap, mapping->unmap);
            }
        }
    }
}

} // namespace clscope::findings
