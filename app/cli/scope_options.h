#pragma once

#include "app/cli/subcommand.h"
#include "core/query/scope.h"

namespace clscope::cli {

/// --range and --filter, which report and export share.
struct ScopeOptions {
    model::TimeRange range;
    query::Filter filter;

    void declare(CLI::App& app) {
        app.add_option_function<std::string>(
               "--range", [this](const std::string& text) { range = query::parseRange(text); },
               "Only this time, in seconds from the start; either end may be left out")
            ->type_name("FROM..TO");
        app.add_option("--filter", filter.text,
                       "Only calls with these words in their name, kernel, object, error, thread or stack; "
                       "-WORD leaves out")
            ->type_name("TEXT");
    }
};

} // namespace clscope::cli
