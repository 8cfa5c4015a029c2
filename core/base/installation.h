#pragma once

#include <filesystem>
#include <string_view>

/// Where clscope's parts are. All are found from the running program, so a tree can be moved anywhere.
namespace clscope::installation {

std::string_view version();
std::filesystem::path compiler();        ///< lib/clscope/clscope-compiler
std::filesystem::path worker();          ///< lib/clscope/clscope-worker
std::filesystem::path commandLine();     ///< bin/clscope
std::filesystem::path layer();           ///< lib/clscope/libclscope-layer.so
std::filesystem::path examplePrograms(); ///< lib/clscope/examples
std::filesystem::path manual();          ///< share/doc/clscope/docs
std::filesystem::path examples();        ///< share/clscope/kernels

} // namespace clscope::installation
