#pragma once

#include "core/api/kernel_types.h"
#include "core/model/column.h"
#include "core/model/observations.h"
#include "core/session/contents.h"

#include <map>
#include <unordered_map>

/// What --contents recorded. versions.h reads it.
namespace clscope::model {

/// What a memory object held after a command, or before a launch.
struct Version {
    CommandId command;
    ObjectId object;
    int argument = -1; ///< Of the launch.
    bool isInput = false;
    bool isPart = false;  ///< It covers only what a transfer wrote.
    bool isKnown = false; ///< Or else it marks a change that could not be measured.
    std::optional<api::Scalar>
        scalar; ///< What the statistics take the bytes for. Without one there is only a hash.
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    session::Statistics statistics;
    session::RangeRests rests;
};

/// A command that may write a memory object, whether or not it left a version.
struct PossibleWrite {
    CommandId command;
    ObjectId object;
};

/// The past of one piece of memory: a buffer together with its sub-buffers and the images over it. Both lists
/// are in the order of the commands.
struct SharedHistory {
    std::vector<VersionId> versions;
    std::vector<PossibleWrite> writes;
};

struct Contents {
    Column<Version, VersionId> versions;                            ///< In the order of their arrival.
    std::unordered_map<ObjectId, std::vector<VersionId>> histories; ///< In the order of their commands.
    std::unordered_map<ObjectId, SharedHistory> roots;              ///< By the object that owns the memory.
    std::unordered_map<std::uint64_t, StoredBytes> bytes;           ///< By hash.
    std::map<VersionId, session::Sample> samples;                   ///< Of each object's first input.
};

} // namespace clscope::model
