#pragma once

#include "core/instrument/clang.h"
#include "core/twin/source.h"

namespace clscope::instrument {

/// One run of Clang's front end on text in memory.
struct FrontEndJob {
    std::string path;
    std::string text;
    std::string folder;
    std::vector<twin::Header> files; ///< By absolute path.
    std::string standard;
    std::string triple = "spir64";
    bool wholeHeader = false; ///< Slower, but it declares vendors' builtins.
    std::vector<std::string> arguments;
};

struct FirstError {
    std::string message;
    unsigned line = 0; ///< Zero unless it is in the job's own text.
};

std::optional<FirstError> runFrontEnd(const FrontEndJob& job, clang::FrontendAction& action);

/// Parses preprocessed source and calls `use` with its tree. Throws Unsupported if no dialect accepts it.
void parse(const twin::Expanded& unit, unsigned addressBits,
           const std::function<void(clang::ASTContext&)>& use);

} // namespace clscope::instrument
