#pragma once

#include "core/model/model.h"

namespace clscope::model {

/// Which stacks count as one place in the user's code.
///
/// Real programs create and launch everything through a few helper functions, so the site alone says little.
/// A group is the user's innermost line with its callers, up to the first function that reaches it from more
/// than one of its lines. That is where the stacks part.
class SiteGroups {
public:
    explicit SiteGroups(const Model& model);

    /// From 1; zero for no stack.
    std::uint32_t groupOf(StackId stack) const { return stack ? m_groups[stack.index()] : 0; }
    std::uint32_t count() const { return m_count; }
    /// The caller that tells this stack's group from the others of its site; null if the site does that
    /// itself.
    const Frame* callerOf(StackId stack) const {
        return stack && m_callers[stack.index()] >= 0 ? &m_model[stack].frames[m_callers[stack.index()]]
                                                      : nullptr;
    }

private:
    const Model& m_model;
    std::vector<std::uint32_t> m_groups;
    std::vector<int> m_callers;
    std::uint32_t m_count = 0;
};

} // namespace clscope::model
