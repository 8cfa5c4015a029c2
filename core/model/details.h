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

/// The command that an event stands for; none for a user event or an unknown one.
CommandId commandOf(const Model& model, ObjectId event);

/// Where a memory object's bytes are: in itself, or at an offset in the buffer that it was made from.
struct Placement {
    ObjectId root;
    std::uint64_t offset = 0;
};
Placement placementOf(const Model& model, ObjectId memory);

/// The arguments of a launch, by index.
std::vector<Binding> bindingsOf(const Model& model, LaunchId launch);

} // namespace clscope::model
