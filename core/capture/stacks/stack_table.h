#pragma once

#include "core/capture/stacks/native_stack.h"
#include "core/capture/stacks/runtime.h"

#include <span>
#include <unordered_map>

namespace clscope::capture {

class ThreadLog;

/// One thread's stacks. Each is described to the recorder once, and is a number from then on.
class StackTable {
public:
    /// The calling stack's number. It may write records, so no record may be open.
    std::uint32_t take(ThreadLog& log);
    /// Until the next call of this, take() gives one frame that is this text. Null ends that.
    void setLabel(ThreadLog& log, const char* text);

    using Positions = std::vector<Runtime::Position>;
    /// A new number for these return addresses, innermost first, and the runtime's frames outside them.
    std::uint32_t define(ThreadLog& log, std::span<const std::uintptr_t> addresses, Runtime* runtime,
                         const Positions& positions);

private:
    struct Hash {
        std::size_t operator()(const Positions& positions) const {
            return std::hash<std::string_view>()(
                {reinterpret_cast<const char*>(positions.data()), positions.size() * sizeof positions[0]});
        }
    };

    std::uint32_t takeMixed(ThreadLog& log, std::uint32_t native);

    NativeStacks m_native;
    std::vector<std::uint32_t> m_nativeNumbers;
    std::unordered_map<Positions, std::uint32_t, Hash>
        m_mixedNumbers; ///< The last position is the native stack.
    Positions m_positions;
    std::uint32_t m_count = 0;
    std::uint32_t m_label = 0;
};

} // namespace clscope::capture
