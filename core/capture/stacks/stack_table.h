#pragma once

#include "core/capture/stacks/native_stack.h"
#include "core/capture/stacks/runtime.h"

namespace clscope::capture {

class ThreadLog;

/// One thread's stacks. Each is described to the recorder once, and is a number from then on.
class StackTable {
public:
    /// The calling stack's number. It may write records, so no record may be open.
    std::uint32_t take(ThreadLog& log);

private:
    using Positions = std::vector<Runtime::Position>;

    std::uint32_t takeMixed(ThreadLog& log, std::uint32_t native);
    std::uint32_t define(ThreadLog& log, std::uint32_t native, Runtime* runtime, const Positions& positions);

    NativeStacks m_native;
    std::vector<std::uint32_t> m_nativeNumbers;
    std::map<Positions, std::uint32_t> m_mixedNumbers; ///< The last position is the native stack.
    std::uint32_t m_count = 0;
};

} // namespace clscope::capture
