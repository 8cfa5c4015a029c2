#pragma once

#include "core/session/description.h"

#include <elfutils/libdw.h>

#include <map>

namespace clscope::record {

/// Finds the plain structs that a program could give to a kernel, in one module's debug information.
class HostStructs {
public:
    /// Those that the variables of these scopes are, point to or hold. The innermost scope comes last.
    std::vector<session::HostStruct> inScopes(std::span<Dwarf_Die> scopes);

private:
    using Found =
        std::vector<std::pair<std::string, const session::HostStruct*>>; ///< Each with its variable.

    const Found& ofScope(Dwarf_Die* scope);
    void addReachedFrom(Dwarf_Die* entry, const std::string& variable, int steps, Found& found);

    // By the place of their entries.
    std::map<const void*, std::optional<session::HostStruct>> m_structs;
    std::map<const void*, Found> m_scopes;
};

} // namespace clscope::record
