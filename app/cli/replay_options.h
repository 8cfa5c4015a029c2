#pragma once

#include "core/debug/debugger.h"

#include <CLI/CLI.hpp>

#include <cstdio>
#include <functional>
#include <string>

namespace clscope::cli {

/// What `explain` and `debug` share.
struct ReplayOptions {
    std::string file;
    std::string device;
    double seconds = 0;
    bool asJson = false;

    /// The object must outlive the parsing.
    void declare(CLI::App& app);
    /// Gives the exit status: that of `work`, or 1 if a replay fails.
    int debug(const std::function<int(debug::Debugger&)>& work) const;
};

} // namespace clscope::cli
