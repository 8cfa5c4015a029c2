#pragma once

#include "core/report/table.h"

/// The time of a kernel's lines in two runs with --profile-kernels.
namespace clscope::compare {

struct TimedLine {
    std::uint32_t number = 0;
    std::string text;
    Nanoseconds time = 0; ///< Its share of one launch's.
};

struct KernelLines {
    std::vector<TimedLine> lines;
    bool measured = false; ///< Or else the shares are estimates.
};

/// By name, for the kernels that have a profile and a time. Of several sizes, the one that takes longest.
std::map<std::string, KernelLines> kernelLinesOf(const model::Model& model);

/// One side is missing for a line that an edit added, removed or changed.
struct LineChange {
    std::optional<TimedLine> before, after;
};

struct LineChanges {
    std::vector<LineChange> lines; ///< In the order of the source.
    bool measured = false;
};

/// Lines are paired by their text, since an edit moves them.
LineChanges compareLines(const KernelLines& before, const KernelLines& after);

/// The edited lines, and those with a hundredth of the kernel's time on either side.
report::Table lineChangeTable(const LineChanges& changes);

} // namespace clscope::compare
