#pragma once

#include "core/api/signature.h"
#include "core/session/record.h"

namespace clscope::session {

/// What a Return record holds.
struct CallOutcome {
    int status = 0;
    std::uint64_t result = 0;
    bool timed = false;
    std::uint64_t event = 0;
    Words handles;
    Words outputs;

    CallOutcome(const api::Signature& signature, Words words) {
        if (!words.empty())
            read(signature, words);
    }

    /// Of a call that creates. A link that fails still returns its program, for the log. What other calls
    /// return then is no object.
    Words created(const api::Signature& signature) const {
        return status != 0 && !signature.builds() ? Words() : result != 0 ? Words(&result, 1) : handles;
    }

private:
    void read(const api::Signature& signature, Words words);
};

} // namespace clscope::session
