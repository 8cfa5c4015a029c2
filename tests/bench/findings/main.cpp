// Times the rules against opening the same session: bench_findings FILE...
#include "core/findings/finding.h"
#include "core/model/loader.h"

#include <fmt/core.h>

#include <ctime>

namespace {

template <typename Work>
double processorSeconds(Work work) {
    const std::clock_t start = std::clock();
    work();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

} // namespace

int main(int argc, char** argv) try {
    using namespace clscope;
    for (const char* file : std::span(argv + 1, argv + argc)) {
        model::Model model;
        const double opening = processorSeconds([&] { model = model::load(file); });
        std::array<double, 5> runs{};
        for (double& run : runs)
            run = processorSeconds([&] { findings::analyze(model); });
        std::ranges::sort(runs);
        const double median = runs[runs.size() / 2];
        fmt::print("{}: {}, opening {:.2f} s, rules {:.2f} s, ratio {:.2f}\n", file,
                   counted(model.callCount, "call"), opening, median, median / opening);
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
