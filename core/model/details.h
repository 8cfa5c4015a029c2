#pragma once

#include "core/model/model.h"

/// What is known about an object of a particular kind. For none, for another kind, or when nothing is known,
/// these give an empty value.
namespace clscope::model {

const DeviceDetails& deviceOf(const Model& model, ObjectId device);
const ContextDetails& contextOf(const Model& model, ObjectId context);
const QueueDetails& queueOf(const Model& model, ObjectId queue);
const ImageDetails& imageOf(const Model& model, ObjectId image);
const ProgramDetails& programOf(const Model& model, ObjectId program);
const Kernel& kernelOf(const Model& model, ObjectId kernel);
const CommandBufferDetails& commandBufferOf(const Model& model, ObjectId commandBuffer);

/// The command that an event stands for; none for a user event or an unknown one.
CommandId commandOf(const Model& model, ObjectId event);

/// The call that has a command's arguments: its enqueue call, or the one that recorded it in a command
/// buffer.
CallId definitionOf(const Model& model, CommandId command);
/// The first of the commands that an enqueue call made. All but the last are a command buffer's.
CommandId firstCommandOf(const Model& model, CallId call);
/// The launch that a call enqueues, or records in a command buffer.
LaunchId launchOf(const Model& model, CallId call);

/// Where a memory object's bytes are: in itself, or at an offset in the buffer that it was made from.
struct Placement {
    ObjectId root;
    std::uint64_t offset = 0;
};
Placement placementOf(const Model& model, ObjectId memory);

/// The arguments of a launch, by index.
std::vector<Binding> bindingsOf(const Model& model, LaunchId launch);

} // namespace clscope::model
