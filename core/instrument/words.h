#pragma once

#include "core/instrument/pass.h"

namespace clscope::instrument {

/// For the passes that keep something for each four bytes of global memory: one offset into the access for
/// each such word that it reaches.
std::vector<std::uint32_t> wordsReachedBy(Draft& draft, const MemoryEvent& event);

/// Whether an access can reach the global or constant memory behind one of the kernel's arguments.
bool mayReachArgument(const Draft& draft, const Access& access);

} // namespace clscope::instrument
