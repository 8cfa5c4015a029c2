#include "core/model/replay/command_buffers.h"

#include "core/model/details.h"

namespace clscope::model {
namespace {

void keepFor(const Model& model, ObjectLedger& objects, CommandBufferDetails& buffer, ObjectId used) {
    if (!used || model[used].kind == api::ObjectKind::CommandBuffer || model[used].destroyedAt != never ||
        std::ranges::count(buffer.kept | std::views::reverse | std::views::take(64), used) > 0)
        return;
    objects.hold(buffer.kept.emplace_back(used));
}

} // namespace

void beginCommandBuffer(Model& model, ObjectLedger& objects, ObjectId created, ObjectId original) {
    CommandBufferDetails& buffer = model.commandBuffers[model[created].details];
    const CommandBufferDetails& copied = commandBufferOf(model, original == created ? ObjectId() : original);
    buffer.commands = copied.commands;
    for (const ObjectId queue : buffer.queues)
        keepFor(model, objects, buffer, queue);
    for (const ObjectId used : copied.kept)
        if (model[used].kind != api::ObjectKind::Queue)
            keepFor(model, objects, buffer, used);
}

void addToCommandBuffer(Model& model, ObjectLedger& objects, const OpenCall& call) {
    const ObjectId id = call.arguments.object(Meaning::CommandBuffer);
    if (commandBufferOf(model, id).queues.empty() || model[id].destroyedAt != never)
        return;
    CommandBufferDetails& buffer = model.commandBuffers[model[id].details];
    const auto queue = std::ranges::find(buffer.queues, call.arguments.object(Meaning::Queue));
    const LaunchId launch = launchOf(model, call.id);
    buffer.commands.push_back(
        {call.id, launch,
         static_cast<std::uint32_t>(queue == buffer.queues.end() ? 0 : queue - buffer.queues.begin())});
    for (const ObjectId used : call.arguments.namedObjects())
        keepFor(model, objects, buffer, used);
    for (const Binding& binding : bindingsOf(model, launch))
        keepFor(model, objects, buffer, binding.object);
}

} // namespace clscope::model
