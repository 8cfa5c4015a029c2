#pragma once

#include "core/record/kernel_files.h"
#include "core/record/symbols.h"
#include "core/record/variables.h"
#include "core/session/record.h"

#include <future>
#include <unordered_set>

namespace clscope::record {

/// Numbers the distinct stacks of a session and resolves them on another thread, since reading debug
/// information can take seconds during which the program must not wait.
class StackResolver {
public:
    /// A record for the session.
    struct Note {
        std::uint32_t stack = 0;
        std::vector<session::Word> words;
        session::Kind kind = session::Kind::Stack;
    };
    using Resolved = std::vector<Note>;

    /// The number, from 1, of the stack that the layer described in `words`.
    std::uint32_t intern(session::Words words);
    /// Has the files of a program's source looked for, near the code of the stacks that came before it.
    void addSource(std::string_view source);
    /// The stacks resolved since the last call, in order.
    Resolved takeResolved();
    /// After this, takeResolved() gives all that remain.
    void finish();

private:
    using Unresolved = Resolved; ///< With the layer's words, or a source as a blob.
    using Numbers = std::pair<session::Word, session::Word>; ///< The first of some frames, and their end.

    Numbers numbersOf(session::WordReader& reader, std::vector<session::Frame>& newFrames);
    Resolved resolve(const Unresolved& stacks);
    void collect();

    std::unordered_map<std::size_t, std::uint32_t> m_numbers; ///< By hash.
    Unresolved m_waiting;
    Resolved m_resolved;
    std::map<std::tuple<session::Word, session::Language, std::string, std::string>, Numbers, std::less<>>
        m_frames;
    session::Word m_frameCount = 0;
    Symbols m_symbols;
    Variables m_variables;
    KernelFiles m_kernelFiles;
    std::unordered_set<std::size_t> m_sources; ///< By hash.
    std::future<Resolved> m_working;
};

} // namespace clscope::record
