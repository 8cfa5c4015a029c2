#pragma once

#include "core/capture/tracking/tracked.h"

#include <forward_list>

namespace clscope::capture {

/// While it lives, a command that can't take guarded memory as it is addresses the padded memory instead: an
/// SVM free, a rectangular or image copy, on which PoCL crashes for a sub-buffer, and a native kernel, to
/// which PoCL gives the address of a sub-buffer's parent.
class PaddedCommand {
public:
    explicit PaddedCommand(Invocation& call);

private:
    void freeWholeAllocations();
    void copyInsidePadding(const api::TransferEnd& end);
    void shiftNativeArguments();

    template <typename Value>
    void substitute(api::ParameterKey key, Value value) {
        m_substitutions.emplace_front(m_call, key, value);
    }
    const Word* keep(std::vector<Word> words) { return m_arrays.emplace_front(std::move(words)).data(); }

    Invocation& m_call;
    std::forward_list<std::vector<Word>> m_arrays;
    std::forward_list<Substitution> m_substitutions;
};

} // namespace clscope::capture
