#include "core/capture/contents/memory_uses.h"

#include "core/capture/tracking/registry.h"

namespace clscope::capture {
namespace {

/// What a transfer writes, if that is a part which the kernel can be pointed at.
std::optional<api::Region> partWritten(const Invocation& call, const Tracked& object) {
    if (!call.has(Meaning::Target) || !call.has(Meaning::Size) || object.kind == ObjectKind::Image)
        return std::nullopt;
    api::Region region = api::regionOf(call, api::targetEnd, [](Meaning) { return api::ImageShape(); });
    region.offset += call.number(Meaning::Target) - object.handle;
    const bool isPart = region.contiguous() && region.offset % 8 == 0 && region.bytes() < object.size &&
                        region.end() <= object.size;
    return isPart ? std::optional(region) : std::nullopt;
}

/// A cast can take a parameter's `const` away.
bool isWritable(const ParameterView& view, const KernelArgument& argument) {
    return argument.writable || (view.isFromCode && view.mayWrite);
}

/// Memory that is passed several times is taken as the parameter with the highest rank takes it: one that the
/// kernel writes goes before one that it reads, and among equals a floating type goes first.
int rankOf(const ParameterView& view, const KernelArgument& argument) {
    const int use = view.mayWrite && isWritable(view, argument) ? 2 : view.mayRead ? 1 : 0;
    return 3 * use + (view.layout.isFloating() ? 2 : view.layout.scalar ? 1 : 0);
}

class MemoryUses {
public:
    std::vector<MemoryUse> uses;

    /// Null for what is no memory that can be measured. SVM may still be an argument after it was freed.
    MemoryUse* of(const TrackedPointer& object) {
        if (!object || (object->kind != ObjectKind::Buffer && object->kind != ObjectKind::Image &&
                        (object->kind != ObjectKind::Svm || !registry().isHeld(object))))
            return nullptr;
        const auto found = std::ranges::find(uses, object, &MemoryUse::object);
        return found != uses.end() ? &*found : &uses.emplace_back(MemoryUse{object});
    }

    void addArgument(const Launch& launch, Word index, const ParameterView& view) {
        const KernelArgument& argument = launch.arguments[index];
        MemoryUse* use = of(argument.object);
        if (!use)
            return;
        if (!std::exchange(use->isInput, true))
            use->firstStep = use->lastStep = launch.step;
        if (isWritable(view, argument)) {
            use->writes = true;
            use->lastStep = launch.step;
        }
        m_ranks.resize(uses.size(), -1);
        if (int& rank = m_ranks[use - uses.data()]; rankOf(view, argument) > rank) {
            rank = rankOf(view, argument);
            use->layout = view.layout;
            use->argument = index + 1;
        }
    }

private:
    std::vector<int> m_ranks;
};

} // namespace

std::vector<MemoryUse> memoryUsesOf(const Invocation& call, const Work& work,
                                    std::span<const ParameterViews> views) {
    MemoryUses all;
    const ParameterView untyped;
    for (std::size_t n = 0; n < work.launches.size(); ++n)
        for (Word i = 0; i < work.launches[n].arguments.size(); ++i)
            all.addArgument(work.launches[n], i, views.empty() ? untyped : (*views[n])[i]);
    // A command buffer's transfer may come before or after its launches, so only the end is known then.
    for (const TrackedPointer& target : work.transferTargets)
        if (MemoryUse* use = all.of(target))
            *use = {
                .object = target, .layout = use->layout, .writes = true, .part = partWritten(call, *target)};
    if (call.has(Meaning::Source))
        for (const TrackedPointer& object : work.used)
            if (MemoryUse* use = all.of(object))
                use->isSource = !use->writes;
    return std::move(all.uses);
}

} // namespace clscope::capture
