#pragma once

#include "core/model/model.h"

#include <set>

/// What a session's kernels were made of, and how that differs in another session.
namespace clscope::compare {

/// Several programs can have a kernel of one name, so each of these is a set.
struct KernelBuild {
    std::set<std::shared_ptr<const std::string>> sources; ///< Of its programs. Null for one without source.
    std::set<std::string> options;
    std::set<std::string> devices;
    std::map<std::string, std::string> includes; ///< Their text by their names, if the session has it.
};

/// By name, for the kernels that were launched.
std::map<std::string, KernelBuild> kernelBuildsOf(const model::Model& model);

struct BuildChange {
    std::optional<bool> sourceDiffers; ///< None when a side has no source.
    bool optionsDiffer = false;
    bool deviceDiffers = false;
    std::vector<std::string> lines; ///< What differs, for people. Empty if nothing is known to.

    /// "source and options"; empty if nothing is known to differ.
    std::string summary() const;
};

BuildChange compareBuilds(const KernelBuild& before, const KernelBuild& after);

} // namespace clscope::compare
