#include "core/findings/causes/diagnosis.h"
#include "core/findings/launch_facts.h"

namespace clscope::findings {
namespace {

const model::Build* lastBuild(const Diagnosis& call, ObjectId program) {
    const model::Build* last = nullptr;
    for (const model::Build& build : programOf(call.model, program).builds)
        if (build.call < call.id)
            last = &build;
    return last;
}

/// In quotes. None if the compiler can't tell.
std::vector<std::string> kernelNamesIn(const Diagnosis& call, ObjectId program) {
    const model::Build* build = lastBuild(call, program);
    const std::vector<ObjectId>& devices = contextOf(call.model, call.model[program].context).devices;
    if (!build || devices.empty())
        return {};
    std::vector<std::string> names;
    if (const auto facts = askAboutBuild(call.model, program, *build, devices.front()))
        for (const twin::KernelFacts& kernel : facts->kernels)
            names.push_back(fmt::format("'{}'", kernel.name));
    return names;
}

void checkBuilt(Diagnosis& call, ObjectId program) {
    const model::Build* last = lastBuild(call, program);
    if (!last)
        call.broken(CL_INVALID_PROGRAM_EXECUTABLE, call.name(program) + " has not been built",
                    "Call clBuildProgram first, for a program made from a binary too.", program);
    else if (last->failed || call.model[last->call].failed())
        call.broken(CL_INVALID_PROGRAM_EXECUTABLE,
                    {fmt::format("the build of {} had failed", call.name(program)),
                     "Check the build's result before going on.",
                     {{"failed here", last->call}}});
    else if (call.model[last->call].function == Function::clCompileProgram)
        call.broken(CL_INVALID_PROGRAM_EXECUTABLE, call.name(program) + " is compiled, but not linked",
                    "Use the program that clLinkProgram returns.", program);
}

void checkKernelName(Diagnosis& call, ObjectId program) {
    const std::vector<std::string> names = kernelNamesIn(call, program);
    call.broken(
        CL_INVALID_KERNEL_NAME,
        fmt::format("{} has no kernel named '{}'{}", call.name(program), call.arguments.bytes(Meaning::Name),
                    names.empty() ? "" : "; its source has " + listed(names, 6)),
        "Check the spelling, that the function is marked `kernel`, and that no #if leaves it out.", program);
}

void checkAttachedKernels(Diagnosis& call, ObjectId program) {
    const Model& model = call.model;
    for (const ObjectId id : model.objects.ids())
        if (model[id].parent == program && model[id].createdBy < call.id &&
            model[id].destroyedAt > model[call.id].start)
            return call.broken(
                CL_INVALID_OPERATION, fmt::format("{} of {} still exists", call.name(id), call.name(program)),
                "Release a program's kernels before you build it again, or build a new program.", id);
}

} // namespace

void checkProgram(Diagnosis& call) {
    const ObjectId program = call.known(Meaning::Program);
    const api::Effect& effect = call.arguments.signature().effect;
    if (program && (effect.kind == ObjectKind::Kernel || call.code == CL_INVALID_PROGRAM_EXECUTABLE))
        checkBuilt(call, program);
    if (program && call.code == CL_INVALID_KERNEL_NAME)
        checkKernelName(call, program);
    if (program && effect.role == api::Role::Build)
        checkAttachedKernels(call, program);
    if (call.code == CL_INVALID_BUILD_OPTIONS || call.code == CL_INVALID_COMPILER_OPTIONS ||
        call.code == CL_INVALID_LINKER_OPTIONS)
        call.broken(
            call.code,
            fmt::format("the compiler rejects the options '{}'", call.arguments.bytes(Meaning::Options)),
            "Look for a misspelt option, one of another vendor's, or a -cl-std that the device lacks.");
    if (call.arguments.has(Meaning::Sources) &&
        call.arguments.number(std::size_t{call.arguments.signature()[Meaning::Sources].countIndex}) == 0)
        call.broken(CL_INVALID_VALUE, "count is 0", "It is the number of strings, not their length.");
    if (call.function == Function::clCreateProgramWithBinary &&
        std::ranges::count(call.arguments.numbers(Meaning::Lengths), 0) > 0)
        call.broken(CL_INVALID_VALUE, "a binary's length is 0", "Check that the file was read.");
    if (call.code == CL_INVALID_BINARY)
        call.broken(call.code, "the driver does not take this binary",
                    "A binary fits one device and driver version. Fall back to building the source.");
}

} // namespace clscope::findings
