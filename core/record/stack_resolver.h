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
    using Resolved = std::vector<std::pair<std::uint32_t, std::vector<session::Frame>>>;

    /// The number, from 1, of the stack that the layer described in `words`.
    std::uint32_t intern(session::Words words);
    /// The stacks resolved since the last call, in order.
    Resolved takeResolved();
    /// After this, takeResolved() gives all that remain.
    void finish();

private:
    using Unresolved = std::vector<std::pair<std::uint32_t, std::vector<session::Word>>>;
    Resolved resolve(const Unresolved& stacks);
    void collect();

    std::unordered_map<std::size_t, std::uint32_t> m_numbers; ///< By hash.
    Unresolved m_waiting;
    Resolved m_resolved;
    Symbols m_symbols;
    Variables m_variables;
    std::future<Resolved> m_working;
};

} // namespace clscope::record
