#pragma once

#include "core/base/error.h"

#include <string>

namespace clscope::lab {

/// Runs `work`, and says in front of any Error what it was about: "buffer 'a': ".
template <typename Work>
auto concerning(const std::string& subject, Work work) {
    try {
        return work();
    } catch (const Error& error) {
        throw Error(subject + ": " + error.what());
    }
}

} // namespace clscope::lab
