#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Reading the options of clBuildProgram.
namespace clscope::api {

/// Each option as one word: "-D N=4" becomes "-DN=4". Double quotes stay, and so do the spaces inside them.
std::vector<std::string> optionWords(std::string_view options);

/// The folder of a word such as -I"my kernels"; empty for any other option.
std::string includeFolderIn(std::string word);

} // namespace clscope::api
