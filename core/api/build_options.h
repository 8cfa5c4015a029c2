#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Reading the options of clBuildProgram.
namespace clscope::api {

/// Each option as one word: "-D N=4" becomes "-DN=4". Quotes stay, and so do the spaces inside them.
std::vector<std::string> optionWords(std::string_view options);

/// The folder of a word such as -I"my kernels"; empty for any other option.
std::string includeFolderIn(std::string word);

/// The options, sorted by what they act on.
struct BuildOptions {
    /// An option that acts like a directive in front of the source.
    struct Directive {
        enum class Kind : unsigned char { Define, Undefine, Include };

        Kind kind = Kind::Define;
        std::string operand; ///< As it was written, with its quotes: N='n'
    };

    std::vector<Directive> directives;
    std::vector<std::string> includeFolders;
    std::string standard; ///< "CL1.2", or empty when it is left to the driver.
    bool hasSingleConstants = false;
    bool hasFastMath = false;
    bool mayReorderSums = false;
    bool limitsRegisters = false; ///< With NVIDIA's own option.
    /// What is left for the driver once the source is preprocessed. Each option ends with a space.
    std::string forCompiler;
    /// Those of `forCompiler` that may change which macros the driver defines.
    std::string forMacros;
};
BuildOptions readBuildOptions(std::string_view options);

} // namespace clscope::api
