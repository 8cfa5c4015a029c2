#pragma once

#include "core/model/replay/argument_resolver.h"

/// What command buffers hold. CommandLedger turns that into commands each time one is enqueued.
namespace clscope::model {

/// A new one keeps its queues, and has the commands of the one that it was remapped from.
void beginCommandBuffer(Model& model, ObjectLedger& objects, ObjectId created, ObjectId original);

/// For a call that has recorded a command.
void addToCommandBuffer(Model& model, ObjectLedger& objects, const OpenCall& call);

} // namespace clscope::model
