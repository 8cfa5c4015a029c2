#pragma once

#include "core/instrument/origins.h"
#include "core/twin/twin.h"

namespace clscope::instrument {

/// The writes that no probe sees: those of inline assembly, of unknown builtins, and through stored pointers
/// to private memory.
class UnseenWrites {
public:
    UnseenWrites(const Survey& survey, const Origins& origins);

    /// Of a variable, or of what one of the kernel's parameters points to.
    bool mayReach(const VarDecl* object, twin::Space space) const {
        return m_objects.contains(object) || m_spaces.contains(space);
    }

private:
    void add(const Origins::Set& objects, twin::Space space);

    std::set<const VarDecl*> m_objects;
    std::set<twin::Space> m_spaces;
};

/// What the kernel's code can do through each of its parameters.
std::vector<twin::ParameterUse> usesOf(const Survey& survey, const Origins& origins);

} // namespace clscope::instrument
