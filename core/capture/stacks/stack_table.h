#pragma once

#include "core/capture/stacks/expected_stacks.h"

#include <map>
#include <unordered_map>

namespace clscope::capture {

class ThreadLog;

/// One thread's stacks. Each is described to the recorder once, and is a number from then on.
class StackTable {
public:
    using Positions = std::vector<Runtime::Position>;

    StackTable();

    /// The calling stack's number. It may write records, so no record may be open. The layer's own
    /// frames are left out, and need not be read if `entryFrame` says where they end.
    std::uint32_t take(ThreadLog& log, const void* entryFrame = nullptr);
    /// Until the next call of this, take() gives one frame that is this text. Null ends that.
    void setLabel(ThreadLog& log, const char* text);
    /// A new number for these return addresses, innermost first, and the runtime's frames outside them.
    std::uint32_t define(ThreadLog& log, std::span<const std::uintptr_t> addresses, Runtime* runtime,
                         const Positions& positions);

private:
    struct Known {
        std::uint64_t hash = 0;
        std::uint32_t number = 0; ///< Zero when the entry is free.
    };
    /// What is told about a return address.
    struct NativeFrame {
        const char* module = nullptr; ///< The dynamic linker's name for it. Null for generated code.
        std::uintptr_t offset = 0;
        std::string path;
    };

    Known& entryFor(std::uint64_t hash);
    void makeRoom();
    /// Sets `m_positions`, and gives the runtime that they are of, if any.
    Runtime* takePositions();
    const NativeFrame& frameAt(std::uintptr_t address);

    NativeStacks m_native;
    NativeStacks m_belowRuntime; ///< The frames of an interpreter say nothing, and there are dozens.
    ExpectedStacks m_expected;
    std::vector<Known> m_known = std::vector<Known>(1 << 6);
    Positions m_positions;
    std::unordered_map<std::uintptr_t, NativeFrame> m_nativeFrames;
    std::map<Runtime::Position, session::Frame> m_runtimeFrames;
    bool m_mayHaveRuntimes = true;
    std::uint32_t m_count = 0;
    std::uint32_t m_label = 0;
};

} // namespace clscope::capture
