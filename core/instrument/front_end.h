#pragma once

#include "core/instrument/clang.h"
#include "core/twin/facts.h"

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
    bool warns = false;
    std::vector<std::string> arguments;
};

struct FrontEndMessage {
    std::string text;
    unsigned line = 0; ///< Zero unless it is in the job's own text.
};

struct FrontEndMessages {
    std::optional<FrontEndMessage> firstError;
    std::vector<FrontEndMessage> warnings;
};

FrontEndMessages runFrontEnd(const FrontEndJob& job, clang::FrontendAction& action);

using TreeUse = std::function<void(clang::ASTContext&)>;

/// Parses preprocessed source in its device's language, and calls `use` with its tree. Throws Unsupported if
/// no dialect accepts it.
void parse(const twin::Expanded& unit, unsigned addressBits, const TreeUse& use);
/// The same, with Clang's warnings about what is likely to be a mistake.
std::vector<twin::Warning> parseAndWarn(const twin::Expanded& unit, unsigned addressBits, const TreeUse& use);

} // namespace clscope::instrument
