#pragma once

#include <CLI/CLI.hpp>

#include <functional>
#include <map>
#include <string>

namespace clscope::cli {

/// One static instance in each subcommand's file makes the subcommand known to main().
class Subcommand {
public:
    /// Runs after parsing and gives the exit status. It may throw Error.
    using Action = std::function<int()>;
    /// Declares the description and the options.
    using Declaration = Action (*)(CLI::App&);

    Subcommand(const char* name, Declaration declare) { all()[name] = declare; }

    static std::map<std::string, Declaration>& all() {
        static std::map<std::string, Declaration> declarations;
        return declarations;
    }
};

} // namespace clscope::cli
