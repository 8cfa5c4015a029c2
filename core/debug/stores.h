#pragma once

#include "core/debug/writers.h"

#include <optional>
#include <vector>

/// Finding single stores in the traces of a launch.
namespace clscope::debug {

struct FoundStore {
    SharedTrace trace; ///< It may have little else.
    std::size_t index = 0;
    std::uint64_t place = 0; ///< Of the target, in its value.

    const Record& record() const { return (*trace)[index]; }
    /// Whether it left these bytes at the target, as far as it reaches. True if that can't be told.
    bool hasValue(std::string_view bytes) const;
};

/// A byte of one of a launch's memories, as each argument that can write it sees it.
std::vector<Target> targetsOf(Replay& replay, std::size_t memory, std::uint64_t offset);

/// Bytes of an argument's memory, as the launch found them.
Cell cellInMemoryOf(const model::Model& model, const KeptLaunch& launch, const KeptLaunch::Argument& argument,
                    Bytes bytes);

/// Those of each trace, in order.
std::vector<FoundStore> storesIn(const std::vector<SharedTrace>& traces, const Target& target);
std::optional<FoundStore> lastStoreOf(Replay& replay, const Triple& item, const Target& target);
/// With a trace that has the store in its window.
Writer writerOf(Replay& replay, const FoundStore& store, std::uint64_t bytes);

} // namespace clscope::debug
