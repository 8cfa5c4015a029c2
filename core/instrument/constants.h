#pragma once

#include "core/instrument/draft.h"
#include "core/twin/launch.h"

namespace clscope::instrument {

/// A `#define _CS_NAME VALUE` for each.
Code define(const std::vector<std::pair<std::string, std::uint64_t>>& constants);

/// `_CS_TO_NAME(value)` puts a value in its place in a word, and `_CS_NAME_IN(word)` takes it out.
Code defineBits(const std::vector<std::pair<const char*, twin::Bits>>& fields);
/// The layouts of core/twin/launch.h and what is known of the device, as macros for the .cl files.
Code constantsFor(const Draft& draft);

} // namespace clscope::instrument
