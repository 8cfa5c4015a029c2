#include "core/lab/work_size.h"

#include "core/base/words.h"
#include "core/lab/errors.h"
#include "core/lab/experiment/build_options.h"

#include <fmt/core.h>

#include <cmath>

namespace clscope::lab {
namespace {

void checkLocalSize(const protocol::WorkSize& size, const KernelSignature& kernel, const DeviceLimits& device,
                    bool mayBeUneven) {
    const std::string local = "the local size " + data::formatShape(size.local, ",");
    for (std::size_t axis = 0; axis < size.local.size(); ++axis) {
        if (kernel.requiredGroupSize[0] > 0 && size.local[axis] != kernel.requiredGroupSize[axis])
            throw Error(fmt::format(
                "{} is not the {} that the kernel's reqd_work_group_size asks for", local,
                data::formatShape({kernel.requiredGroupSize.begin(), kernel.requiredGroupSize.end()}, ",")));
        if (size.local[axis] > device.maxLocalSize[axis])
            throw Error(fmt::format("{} is over the device's limit of {} in dimension {}", local,
                                    device.maxLocalSize[axis], axis));
        if (size.global[axis] % size.local[axis] != 0 && !mayBeUneven)
            throw Error(
                fmt::format("{} does not divide the global size {}: in dimension {}, the next multiple is {}",
                            local, data::formatShape(size.global, ","), axis,
                            (size.global[axis] / size.local[axis] + 1) * size.local[axis]));
    }
    if (data::productOf(size.local) > device.maxGroupSize)
        throw Error(fmt::format("{} makes work-groups of {}, and the device's limit is {}", local,
                                data::productOf(size.local), device.maxGroupSize));
}

void addScalarArguments(const Experiment& experiment, const Step& step, const Program& program,
                        Pairs& names) {
    const KernelSignature* kernel = program.find(step.kernel);
    for (const auto& [name, value] : step.arguments) {
        if (experiment.buffer(value) || value.starts_with('@') ||
            isIdentifier(value.substr(0, value.find(':'))) != isIdentifier(value))
            continue; // A buffer, a file, or text such as "zeros:4" and "local:64".
        const std::optional<std::uint64_t> index = parseCount(name);
        const bool indexed = kernel && index && *index < kernel->parameters.size();
        names.emplace_back(indexed ? kernel->parameters[*index].name : name, value);
    }
}

} // namespace

Scope scopeOf(const Experiment& experiment, const Step& step, const Program& program) {
    Pairs names = definesOf(experiment.options);
    addScalarArguments(experiment, step, program, names);
    for (const Step& other : experiment.steps)
        addScalarArguments(experiment, other, program, names);
    return Scope(names);
}

std::vector<std::uint64_t> sizesOf(const std::string& text, const Scope& scope, std::uint64_t least) {
    if (lowercase(text) == "auto")
        return {};
    std::vector<std::uint64_t> sizes = scope.countsOf(text, least);
    if (sizes.size() > 3)
        throw Error(
            fmt::format("{} has {} dimensions, and OpenCL has at most 3", excerpt(text), sizes.size()));
    return sizes;
}

double flopsOf(const std::string& text, const Scope& scope) {
    const double flops = scope.valueOf(text);
    if (!std::isfinite(flops) || flops < 0)
        throw Error(fmt::format("{} comes to {}, which is no number of operations", excerpt(text), flops));
    return flops;
}

DeviceLimits unlimitedDevice() {
    constexpr std::uint64_t any = std::numeric_limits<std::uint64_t>::max();
    return {.maxGroupSize = any, .maxLocalSize = {any, any, any}, .nonUniformGroups = true};
}

protocol::WorkSize workSizeOf(const Step& step, const Scope& scope, const std::string& options,
                              const KernelSignature& kernel, const DeviceLimits& device) {
    protocol::WorkSize size{concerning("the global size", [&] { return sizesOf(step.global, scope, 1); }),
                            concerning("the local size", [&] { return sizesOf(step.local, scope, 1); }),
                            concerning("the offset", [&] { return sizesOf(step.offset, scope, 0); })};
    if (size.global.empty())
        throw Error("it needs a global size");
    if (size.local.empty() && kernel.requiredGroupSize[0] > 0)
        size.local.assign(kernel.requiredGroupSize.begin(),
                          kernel.requiredGroupSize.begin() + size.global.size());
    for (const auto& [what, sizes] : {std::pair("local size", size.local), std::pair("offset", size.offset)})
        if (!sizes.empty() && sizes.size() != size.global.size())
            throw Error(fmt::format("the {} has {}, and the global size has {}", what,
                                    counted(sizes.size(), "dimension"), size.global.size()));
    for (std::size_t axis = 0; step.roundUp && axis < size.local.size(); ++axis)
        size.global[axis] += (size.local[axis] - size.global[axis] % size.local[axis]) % size.local[axis];
    const bool version2 =
        options.find("-cl-std=CL2") != std::string::npos || options.find("-cl-std=CL3") != std::string::npos;
    checkLocalSize(size, kernel, device, device.nonUniformGroups && version2);
    return size;
}

} // namespace clscope::lab
