#include "core/findings/causes/diagnosis.h"
#include "core/findings/kernel_faults.h"

#include <set>

namespace clscope::findings {
namespace {

void describeMismatch(const FaultView& view, Finding& finding) {
    const model::KernelFault& fault = view.fault;
    const model::Arguments arguments(view.model, fault.command);
    const api::Sizes global = api::launchOf(arguments).global;
    const auto dimension = static_cast<std::size_t>(fault.value);
    if (fault.kind == twin::FaultKind::IdleDimension && dimension < global.size()) {
        finding.message =
            fmt::format("{} is launched with {} work-items, but never asks about dimension {}, so the same "
                        "work is done {} times.",
                        view.kernel(), extentText(global), dimension, formatCount(global[dimension]));
        finding.advice = fmt::format("If each work-item is to have an element of its own, use "
                                     "get_global_id({}) in the index, or launch "
                                     "{} in one dimension.",
                                     dimension, formatCount(view.launch.workItems));
    } else {
        finding.message =
            fmt::format("{} asks for {}({}), but its launch of {} work-items has no dimension {}, so the "
                        "answer is always 0.",
                        view.kernel(), fault.site.function, dimension, extentText(global), dimension);
        finding.advice =
            fmt::format("Launch it with a work_dim of {} and a size for each dimension, or work the "
                        "coordinates out from those that the launch has.{}",
                        dimension + 1,
                        finding.severity == Severity::Note
                            ? " Nothing is wrong if that dimension is meant to have the size 1."
                            : "");
    }
}

} // namespace

void findDimensionMismatches(Inspection& inspection) {
    using enum twin::FaultKind;
    const Model& model = inspection.model;
    const auto kernelIn = [&](CommandId command) {
        const model::Launch& launch = model[model[command].launch];
        return std::pair(model[launch.kernelObject].parent, launch.kernel);
    };
    // A kernel that gets the dimension in other launches is likely to be written for both shapes.
    std::set<CommandId> lacking;
    std::set<std::pair<ObjectId, model::KernelId>> suspects, launchedWith;
    for (const model::KernelFault& fault : model.kernelFaults) {
        if (fault.kind == MissingDimension && !(fault.raceTraits & twin::dimensionMayBeMeant)) {
            lacking.insert(fault.command);
            suspects.insert(kernelIn(fault.command));
        }
    }
    for (const auto& [command, checks] : model.checkedLaunches)
        if (!suspects.empty() && suspects.contains(kernelIn(command)) && !lacking.contains(command) &&
            model[model[command].launch].workItems > 1)
            launchedWith.insert(kernelIn(command));

    for (const Severity severity : {Severity::Warning, Severity::Note}) {
        const auto matches = [&](const model::KernelFault& fault) {
            if (fault.kind != IdleDimension && fault.kind != MissingDimension)
                return false;
            const bool mayBeMeant =
                (fault.raceTraits & twin::dimensionMayBeMeant) ||
                (fault.kind == MissingDimension && launchedWith.contains(kernelIn(fault.command)));
            return mayBeMeant == (severity == Severity::Note);
        };
        reportFaults(inspection, Rule::DimensionMismatch, severity, matches, describeMismatch);
    }
}

} // namespace clscope::findings
