#pragma once

#include "core/model/model.h"
#include "core/twin/facts.h"

namespace clscope::findings {

/// Asks clscope-compiler about a build, with the recorded source and the device's list of extensions.
/// Included files are read as they are now. Null for a program that has no source.
std::shared_ptr<const twin::Facts> askAboutBuild(const model::Model& model, model::ObjectId program,
                                                 const model::Build& build, model::ObjectId device);

/// The same for its warnings.
std::shared_ptr<const twin::Review> reviewBuild(const model::Model& model, model::ObjectId program,
                                                const model::Build& build, model::ObjectId device);

/// The lines of a program's source that the preprocessor skipped in every one of its builds, in order. The
/// compiler is asked about the builds whose facts the session does not hold.
std::vector<std::uint32_t> deadLinesOf(const model::Model& model, model::ObjectId program);

/// What the code of launched kernels does. Most sessions do not hold that, because finding it out would slow
/// the program. Then the compiler is asked, only about the kernels that a rule has doubts about.
class LaunchFacts {
public:
    explicit LaunchFacts(const model::Model& model) : m_model(model) {}

    /// Null if it can't be found out.
    const twin::KernelFacts* of(model::CommandId launch);
    /// The same for a kernel object, which need not have been launched.
    const twin::KernelFacts* of(model::ObjectId kernel, model::ObjectId device);
    /// Whether the code is known, and reads through that argument whenever it stores a result.
    bool alwaysReads(model::CommandId launch, std::uint32_t argument);

private:
    const twin::Facts* ofProgram(model::CommandId launch);
    const twin::Facts* ofProgram(model::ObjectId kernelObject, model::ObjectId device);
    const twin::Facts* asked(model::ObjectId kernel, model::ObjectId device);

    const model::Model& m_model;
    std::map<std::pair<const model::Build*, model::ObjectId>, std::shared_ptr<const twin::Facts>> m_asked;
};

} // namespace clscope::findings
