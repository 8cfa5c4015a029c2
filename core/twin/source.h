#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

/// A kernel's twin is a copy of it that checks its own accesses. This folder is what the layer, which
/// launches twins, shares with clscope-compiler, which writes them. It uses the standard library alone.
namespace clscope::twin {

/// A file that the source includes, under the name that its #include has.
struct Header {
    std::string name;
    std::string text;

    auto fields() { return std::tie(name, text); }
};

/// What the device's own compiler says about a name.
struct Macro {
    std::string name; ///< "cl_khr_fp16", or an operator with its operand: "__has_builtin(to_global)".
    bool defined = false;
    std::string value;

    auto fields() { return std::tie(name, defined, value); }
};

/// The least that is needed to build a translation unit again, given its headers.
struct GivenSource {
    std::string text;
    std::string options;

    auto fields() { return std::tie(text, options); }
};

/// A file whose whole text is a part of a program's source.
struct SourceFile {
    std::string path;
    std::uint32_t linesBefore = 0;
    std::uint32_t lineCount = 0;

    /// Whether a line of the program's source, counted from 1, is one of the file's.
    bool holds(std::uint32_t line) const { return line > linesBefore && line - linesBefore <= lineCount; }
    auto fields() { return std::tie(path, linesBefore, lineCount); }
};

/// One translation unit, as the program gave it to the driver.
struct Source {
    std::string text;
    std::string options;
    std::string folder;          ///< The working folder at the time of the build.
    std::vector<Header> headers; ///< Those that clCompileProgram was given as program objects.
    std::vector<Macro> macros;
    std::vector<std::string> searchFolders; ///< Where the file that `text` was read from may lie.
    std::vector<std::string> language;      ///< The device's extensions and features. Empty allows them all.
    /// An expression to expand with the macros that hold at a line, which is an index into Expanded::lines.
    std::string expression;
    std::uint32_t expressionLine = 0;
    std::vector<SourceFile> files; ///< Those that a session names, for lines whose file is not found now.

    auto fields() {
        return std::tie(text, options, folder, headers, macros, searchFolders, language, expression,
                        expressionLine, files);
    }
};

/// A quick test that can only rule includes out, so that the compiler need not be asked.
bool mayIncludeFiles(std::string_view text, std::string_view options);

/// A line as the user wrote it.
struct Line {
    std::string file;            ///< Empty unless it was included, or its file was found.
    std::uint32_t number = 0;    ///< In `file`, or else in the program's source.
    std::uint32_t inProgram = 0; ///< In the program's source. Zero in an included file.
    std::string text;

    auto fields() { return std::tie(file, number, inProgram, text); }
};

/// A macro of one token that the code uses, and that a -D option sets or could set.
struct Setting {
    std::string name;
    std::string value;
    bool isDefault = false; ///< The source defines it, since nothing else did.

    auto fields() { return std::tie(name, value, isDefault); }
};

/// A translation unit after preprocessing. It no longer depends on any file.
struct Expanded {
    std::string problem; ///< Why there is no text.
    std::string text;
    std::vector<Line> lines;   ///< One for each line of `text`.
    std::string standard;      ///< "CL1.2", or empty when the program left it to the driver.
    std::string driverOptions; ///< The program's, without those that preprocessing has used up.
    /// Names that the text depends on, which a driver may define and Source::macros did not cover. The text
    /// is a guess until there are none.
    std::vector<std::string> questions;
    std::vector<std::string> language; ///< The Source's.
    std::vector<Header> includes;      ///< Each once, in the order in which they were reached.
    /// The Source's text with those files in the place of their directives. Empty if there are none.
    std::string withIncludes;
    std::string comments;   ///< Those of the Source's own text, outside the branches that were skipped.
    std::string expression; ///< The Source's.
    std::uint32_t expressionLine = 0;
    /// The lines of the Source's own text that lie in a branch which is not taken, in order. Those that the
    /// answer to one of the `questions` could bring back are left out.
    std::vector<std::uint32_t> deadLines;
    std::vector<Setting> settings; ///< In the order of their first uses.

    auto fields() {
        return std::tie(problem, text, lines, standard, driverOptions, questions, language, includes,
                        withIncludes, comments, expression, expressionLine, deadLines, settings);
    }
};

} // namespace clscope::twin
