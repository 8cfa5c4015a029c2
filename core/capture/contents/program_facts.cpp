#include "core/capture/contents/program_facts.h"

#include "core/capture/sources/built_source.h"
#include "core/capture/thread_log.h"
#include "core/capture/tracking/registry.h"
#include "core/session/kernel_notes.h"

namespace clscope::capture {
namespace {

twin::Facts askCompiler(const Launch& launch, cl_device_id device) {
    const std::shared_ptr<BuiltSource> source = sourceOf(launch.kernel->parent, device);
    if (!source)
        return {"its program was not built from source that clscope has seen"};
    const auto context = valueAnswer<cl_context>(
        driver.clGetKernelInfo, fromWord<cl_kernel>(launch.kernel->handle), CL_KERNEL_CONTEXT);
    return twinCompiler().describe(
        {expandAll(source->units, context, device),
         valueAnswer<cl_uint>(driver.clGetDeviceInfo, device, CL_DEVICE_ADDRESS_BITS)});
}

void recordProgramFacts(const Launch& launch, cl_program program, cl_device_id device,
                        const twin::Facts& facts) {
    ThreadLog& log = ThreadLog::current();
    session::ProgramFacts note{toWord(program), toWord(device), facts};
    if (const std::shared_ptr<BuiltSource> source = sourceOf(launch.kernel->parent, device);
        source && launch.kernel->parent->createdBy != Function::clCreateProgramWithSource)
        for (const auto& unit : source->units)
            note.units.items.push_back(unit->given());
    log.record(std::move(note));
    if (!facts.problem.empty())
        log.reportGap(session::GapKind::SourceNotRead,
                      "'" + launch.kernel->kernel->name + "', because " + facts.problem);
}

} // namespace

std::shared_ptr<ProgramContents> programContentsOf(const Launch& launch) {
    Tracked& program = launch.kernel->parent ? *launch.kernel->parent : *launch.kernel;
    return program.parts.made<ProgramContents>();
}

void beginProgramContents(Invocation& call) {
    if (call.tracked && call.tracked->subject && call.tracked->subject->kind == ObjectKind::Program)
        call.tracked->subject->parts.set<ProgramContents>(nullptr);
    call.proceed();
}

std::shared_ptr<const twin::Facts> factsOf(const Launch& launch, cl_device_id device) {
    const std::shared_ptr<ProgramContents> known = programContentsOf(launch);
    std::unique_lock lock(registry().mutex);
    if (known->facts.contains(device))
        return known->facts[device];
    lock.unlock();

    const auto program = valueAnswer<cl_program>(
        driver.clGetKernelInfo, fromWord<cl_kernel>(launch.kernel->handle), CL_KERNEL_PROGRAM);
    const auto facts = std::make_shared<twin::Facts>(askCompiler(launch, device));
    recordProgramFacts(launch, program, device, *facts);
    lock.lock();
    return known->facts[device] = facts;
}

} // namespace clscope::capture
