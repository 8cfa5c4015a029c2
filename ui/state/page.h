#pragma once

#include <cstdint>

namespace clscope::ui {

/// In the order of the side bar. ui/window/pages.cpp says what each is.
enum class Page : std::uint8_t {
    Start,
    Summary,
    Findings,
    Timeline,
    Calls,
    Callers,
    Objects,
    Memory,
    Kernels,
    Profile,
    Data,
    Debugger,
    Transfers,
    Errors,
    Compare,
    Lab,
    Devices
};

} // namespace clscope::ui
