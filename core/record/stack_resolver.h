#pragma once

#include "core/record/symbols.h"
#include "core/record/variables.h"
#include "core/session/record.h"

#include <future>

namespace clscope::record {

/// Numbers the distinct stacks of a session and resolves them on another thread, since reading debug
/// information can take seconds during which the program must not wait.
class StackResolver {
public:
    /// Each stack's number, and the words of its record.
    using Resolved = std::vector<std::pair<std::uint32_t, std::vector<session::Word>>>;

    /// The number, from 1, of the stack that the layer described in `words`.
    std::uint32_t intern(session::Words words);
    /// The stacks resolved since the last call, in order.
    Resolved takeResolved();
    /// After this, takeResolved() gives all that remain.
    void finish();

private:
    using Unresolved = Resolved;                             ///< With the layer's words.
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
    std::future<Resolved> m_working;
};

} // namespace clscope::record
