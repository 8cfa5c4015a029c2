#pragma once

#include <cstdint>

namespace clscope::ui {

/// The pages in the order of the side bar, each followed by its further tabs. ui/window/pages.cpp says what
/// each is.
enum class Page : std::uint8_t {
    Start,
    Devices,
    Summary,
    Findings,
    Failures,
    Timeline,
    Calls,
    Transfers,
    Callers,
    Objects,
    Memory,
    Kernels,
    Profile,
    Roofline,
    KernelFindings,
    Data,
    Debugger,
    Compare,
    Lab
};

} // namespace clscope::ui
