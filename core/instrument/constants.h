#pragma once

#include "core/instrument/draft.h"

namespace clscope::instrument {

/// A `#define _CS_NAME VALUE` for each.
Code define(const std::vector<std::pair<std::string, std::uint64_t>>& constants);

/// The layouts of core/twin/launch.h and what is known of the device, as macros for the .cl files.
Code constantsFor(const Draft& draft);

} // namespace clscope::instrument
