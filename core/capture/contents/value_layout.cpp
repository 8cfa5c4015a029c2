#include "core/capture/contents/value_layout.h"

#include "core/capture/contents/includes.h"
#include "core/capture/thread_log.h"
#include "core/capture/tracking/registry.h"
#include "core/session/contents.h"
#include "core/twin/compiler.h"

#include <filesystem>

namespace clscope::capture {
namespace {

using session::ProgramPart;

/// Guarded by the registry's mutex.
struct ProgramLayouts {
    std::map<std::string, std::vector<ValueLayout>> kernels;
    std::shared_ptr<const twin::Signatures> signatures;
};

ThreadLog& beginProgramPart(ProgramPart part, const Launch& launch) {
    ThreadLog& log = ThreadLog::current();
    log.put(static_cast<Word>(part));
    log.put(launch.kernel->handle);
    return log;
}

void recordParameterType(const Launch& launch, Word argument, const twin::Type& type) {
    ThreadLog& log = beginProgramPart(ProgramPart::ParameterType, launch);
    log.put(argument);
    log.put(type.bytes);
    log.putBlob(type.name);
    for (const twin::Field& field : type.members) {
        log.put(field.offset);
        log.put(field.count);
        log.putBlob(field.name);
        log.putBlob(field.type);
    }
    log.publish(session::Kind::ProgramPart);
}

/// A struct is measured by its floating fields, or failing those by the type of its first.
ValueLayout layoutOfDeclared(const twin::Type& type) {
    if (const auto builtIn = api::builtInType(type.name))
        return layoutOf(*builtIn);
    ValueLayout layout{.mask = 0};
    for (const twin::Field& field : type.members)
        if (const auto member = api::builtInType(field.type);
            member &&
            (!layout.scalar || (api::isFloating(member->scalar) && !api::isFloating(*layout.scalar))))
            layout.scalar = member->scalar;
    const Word scalarBytes = layout.scalar ? bytesOf(*layout.scalar) : 1;
    if (!layout.scalar || type.bytes % scalarBytes != 0 || type.bytes / scalarBytes > 64)
        return {};
    layout.stride = static_cast<cl_uint>(type.bytes / scalarBytes);
    for (const twin::Field& field : type.members) {
        const auto member = api::builtInType(field.type);
        if (!member || member->scalar != layout.scalar || field.offset % scalarBytes != 0)
            continue;
        for (Word i = 0; i < field.count * member->stride(); ++i)
            if (member->width != 3 || i % 4 != 3)
                layout.mask |= Word{1} << (field.offset / scalarBytes + i);
    }
    return layout;
}

std::shared_ptr<const twin::Signatures> signaturesOf(ProgramLayouts& known, cl_program program,
                                                     cl_device_id device) {
    std::unique_lock lock(registry().mutex);
    if (known.signatures)
        return known.signatures;
    lock.unlock();
    std::error_code ignored;
    twin::Source source{
        .text = textAnswer(driver.clGetProgramInfo, program, CL_PROGRAM_SOURCE),
        .options = textAnswer(driver.clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS),
        .folder = std::filesystem::current_path(ignored)};
    const auto signatures = std::make_shared<const twin::Signatures>(
        source.text.empty() ? twin::Signatures{.problem = "its program has no source"}
                            : twin::Compiler(settings.compiler.data()).describe(std::move(source)));
    lock.lock();
    return known.signatures = signatures;
}

std::vector<ValueLayout> describeParameters(ProgramLayouts& known, const Launch& launch,
                                            cl_device_id device) {
    using Kind = api::KernelParameter::Kind;
    const auto kernel = fromWord<cl_kernel>(launch.kernel->handle);
    const auto program = valueAnswer<cl_program>(driver.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    const std::string& name = launch.kernel->kernel->name;
    std::vector<ValueLayout> layouts(launch.arguments.size());
    for (cl_uint i = 0; i < layouts.size() && driver.clGetKernelArgInfo; ++i) {
        const api::KernelParameter parameter = api::parameterAnswer(driver.clGetKernelArgInfo, kernel, i);
        const Kind kind = parameter.kind();
        if (const auto type = parameter.elementType())
            layouts[i] = layoutOf(*type);
        if (layouts[i].scalar ||
            (kind != Kind::Value && kind != Kind::Global && kind != Kind::Constant && kind != Kind::Unknown))
            continue;
        const auto signatures = signaturesOf(known, program, device);
        const auto signature = std::ranges::find(signatures->kernels, name, &twin::Signature::kernel);
        if (signature == signatures->kernels.end() || i >= signature->parameters.size()) {
            ThreadLog::current().reportGap(session::GapKind::ContentsNotTyped,
                                           "'" + name + "', because " +
                                               (signatures->problem.empty()
                                                    ? "it is not in its program's source"
                                                    : signatures->problem));
            break;
        }
        const twin::Type& type = signature->parameters[i].type;
        layouts[i] = layoutOfDeclared(type);
        recordParameterType(launch, i, type);
    }
    return layouts;
}

} // namespace

ValueLayout layoutOf(api::ElementType type) {
    return type.width == 3 ? ValueLayout{type.scalar, 4, 0b111} : ValueLayout{type.scalar};
}

KernelLayouts layoutsOf(const Launch& launch, cl_device_id device) {
    Tracked& program = launch.kernel->parent ? *launch.kernel->parent : *launch.kernel;
    const std::string& name = launch.kernel->kernel->name;
    std::unique_lock lock(registry().mutex);
    const bool isNewProgram = !program.contents;
    if (isNewProgram)
        program.contents = std::make_shared<ProgramLayouts>();
    const auto known = std::static_pointer_cast<ProgramLayouts>(program.contents);
    if (const auto found = known->kernels.find(name); found != known->kernels.end())
        return {found->second};
    lock.unlock();

    if (isNewProgram)
        visitIncludes(fromWord<cl_kernel>(launch.kernel->handle), device,
                      [&](std::string_view file, std::string_view text) {
                          ThreadLog& log = beginProgramPart(ProgramPart::Include, launch);
                          log.putBlob(file);
                          log.putBlob(text);
                          log.publish(session::Kind::ProgramPart);
                      });
    std::vector<ValueLayout> layouts = describeParameters(*known, launch, device);
    lock.lock();
    return {known->kernels[name] = std::move(layouts), true};
}

void forgetLayouts(Tracked& program) {
    const std::lock_guard lock(registry().mutex);
    program.contents = nullptr;
}

} // namespace clscope::capture
