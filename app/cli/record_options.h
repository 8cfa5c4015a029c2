#pragma once

#include "core/record/recorder.h"

#include <CLI/CLI.hpp>

namespace clscope::cli {

/// The options and the program that `record` and `check` share. `options` must outlive the parsing.
void addRecordOptions(CLI::App& app, record::Options& options);

} // namespace clscope::cli
