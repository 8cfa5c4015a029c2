#pragma once

#include "core/session/description.h"

#include <memory>
#include <unordered_map>

namespace clscope::record {

/// Turns addresses into functions and source lines. A module is opened when one of its addresses is first
/// asked for, and each address is resolved once.
class Symbols {
public:
    Symbols();
    ~Symbols();

    /// The frames of a return address: one for each function inlined there, innermost first, then its own.
    const std::vector<session::Frame>& framesAt(const std::string& module, std::uint64_t offset);

private:
    class Module;
    std::unordered_map<std::string, std::unique_ptr<Module>> m_modules;
};

} // namespace clscope::record
