#pragma once

#include "core/api/build_options.h"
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
    std::string beforeBuiltins; ///< Directives that come before those of the whole header.
    std::vector<std::string> arguments;
};

struct FrontEndMessage {
    std::string text;
    twin::Line line; ///< Its number is zero if it is about no line of the user's.
};

struct FrontEndMessages {
    std::optional<FrontEndMessage> firstError;
    std::vector<FrontEndMessage> warnings;
};

FrontEndMessages runFrontEnd(const FrontEndJob& job, clang::FrontendAction& action);

/// The job of reading a source as the program gave it, with its folders and headers.
FrontEndJob jobFor(const twin::Source& source, const api::BuildOptions& options);
/// The line that a place lies on, in the user's text or in a file that it includes.
twin::Line lineOfPlace(const clang::SourceManager& sources, clang::SourceLocation place);
/// Clang's arguments for a device's extensions, as in twin::Source::language.
std::vector<std::string> argumentsForLanguage(const std::vector<std::string>& language,
                                              const api::BuildOptions& options);

using TreeUse = std::function<void(clang::ASTContext&)>;

/// Parses preprocessed source in its device's language, and calls `use` with its tree. Throws Unsupported if
/// no dialect accepts it.
void parse(const twin::Expanded& unit, unsigned addressBits, const TreeUse& use);

} // namespace clscope::instrument
