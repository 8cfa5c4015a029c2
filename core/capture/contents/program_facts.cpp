#include "core/capture/contents/program_facts.h"

#include "core/capture/instrument/device_macros.h"
#include "core/capture/thread_log.h"
#include "core/capture/tracking/registry.h"
#include "core/session/fields.h"

#include <filesystem>

namespace clscope::capture {
namespace {

twin::Source sourceOf(cl_program program, cl_device_id device, const ProgramContents& known) {
    return {.text = textAnswer(driver.clGetProgramInfo, program, CL_PROGRAM_SOURCE),
            .options = textAnswer(driver.clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS),
            .folder = known.folder};
}

twin::Facts askCompiler(twin::Source source, cl_program program, cl_device_id device) {
    const twin::Compiler compiler(settings.compiler.data());
    const auto context = valueAnswer<cl_context>(driver.clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
    return compiler.describe({{expandAsDevice(compiler, std::move(source), context, device)},
                              valueAnswer<cl_uint>(driver.clGetDeviceInfo, device, CL_DEVICE_ADDRESS_BITS)});
}

/// The program may change or remove the files before its launch.
void readIncludedFiles(cl_program program, ProgramContents& known) {
    for (cl_device_id device :
         listAnswer<cl_device_id>(driver.clGetProgramInfo, program, CL_PROGRAM_DEVICES)) {
        twin::Source source = sourceOf(program, device, known);
        if (source.text.empty() || !twin::mayIncludeFiles(source.text, source.options) ||
            valueAnswer<cl_build_status>(driver.clGetProgramBuildInfo, program, device,
                                         CL_PROGRAM_BUILD_STATUS) != CL_BUILD_SUCCESS)
            continue;
        const auto facts = std::make_shared<twin::Facts>(askCompiler(std::move(source), program, device));
        const std::lock_guard lock(registry().mutex);
        known.readAtBuild[device] = facts;
    }
}

void recordProgramFacts(const Launch& launch, cl_program program, cl_device_id device, twin::Facts& facts) {
    ThreadLog& log = ThreadLog::current();
    log.put(toWord(program));
    log.put(toWord(device));
    session::writeFields(log, facts);
    log.publish(session::Kind::ProgramFacts);
    if (!facts.problem.empty())
        log.reportGap(session::GapKind::SourceNotRead,
                      "'" + launch.kernel->kernel->name + "', because " + facts.problem);
}

} // namespace

std::shared_ptr<ProgramContents> programContentsOf(const Launch& launch) {
    Tracked& program = launch.kernel->parent ? *launch.kernel->parent : *launch.kernel;
    const std::lock_guard lock(registry().mutex);
    if (!program.contents)
        program.contents = std::make_shared<ProgramContents>();
    return std::static_pointer_cast<ProgramContents>(program.contents);
}

void beginProgramContents(Invocation& call) {
    std::error_code ignored;
    const auto fresh =
        std::make_shared<ProgramContents>(ProgramContents{std::filesystem::current_path(ignored)});
    if (!call.tracked || !call.tracked->subject || call.tracked->subject->kind != ObjectKind::Program)
        return call.proceed();
    std::unique_lock lock(registry().mutex);
    call.tracked->subject->contents = fresh;
    lock.unlock();
    call.proceed();
    if (call.succeeded() && call.function == Function::clBuildProgram)
        readIncludedFiles(fromWord<cl_program>(call.tracked->subject->handle), *fresh);
}

std::shared_ptr<const twin::Facts> factsOf(const Launch& launch, cl_device_id device) {
    const std::shared_ptr<ProgramContents> known = programContentsOf(launch);
    std::unique_lock lock(registry().mutex);
    if (known->facts.contains(device))
        return known->facts[device];
    std::shared_ptr<twin::Facts> facts = known->readAtBuild[device];
    lock.unlock();

    const auto program = valueAnswer<cl_program>(
        driver.clGetKernelInfo, fromWord<cl_kernel>(launch.kernel->handle), CL_KERNEL_PROGRAM);
    if (twin::Source source = sourceOf(program, device, *known); source.text.empty()) {
        facts = std::make_shared<twin::Facts>(twin::Facts{"its program has no source"});
    } else {
        if (!facts)
            facts = std::make_shared<twin::Facts>(askCompiler(std::move(source), program, device));
        recordProgramFacts(launch, program, device, *facts);
    }
    lock.lock();
    return known->facts[device] = facts;
}

} // namespace clscope::capture
