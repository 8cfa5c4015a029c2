#pragma once

#include <rapidcheck.h>

namespace clscope::test {

/// Checks a RapidCheck property with the same cases in every run, unless RC_PARAMS says otherwise.
template <typename Property>
bool holdsForAll(Property property) {
    setenv("RC_PARAMS", "seed=1 max_success=200", 0);
    return rc::check(property);
}

} // namespace clscope::test
