#pragma once

#include "core/api/signature.h"

namespace clscope::api {

/// What the extension functions that a process has called, and that are not in the call table, may have done.
/// Nothing is known of them but their names.
class UntracedEffects {
public:
    /// Whether such a function can change nothing, and so needs no watching.
    static bool isHarmless(std::string_view function);

    void add(std::string_view function);

    bool enqueues() const { return m_enqueues; }
    bool setsArguments() const { return m_setsArguments; }
    bool creates(ObjectKind kind) const { return m_creates[static_cast<std::size_t>(handleKind(kind))]; }
    bool createsAny() const;

private:
    bool m_enqueues = false;
    bool m_setsArguments = false;
    std::array<bool, objectKindCount> m_creates{};
};

} // namespace clscope::api
