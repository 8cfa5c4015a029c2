#pragma once

#include "core/twin/profile.h"

#include <functional>

/// Reads what NVIDIA's compiler says of a program that was built with `generatedCodeOptions`.
namespace clscope::twin {

inline constexpr const char* generatedCodeOptions = " -cl-nv-verbose -nv-line-info";

/// Sets the registers, spills and stack of one kernel from the build log. They stay zero if it has none.
void readResources(std::string_view log, std::string_view kernel, Generated& generated);

/// One kernel's PTX. `lineOf` turns the number of a line that the compiler was given into Piece::line.
std::vector<Generated::Piece> readCode(std::string_view ptx, std::string_view kernel,
                                       const std::function<std::uint32_t(std::uint32_t)>& lineOf);

} // namespace clscope::twin
