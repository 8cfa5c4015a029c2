#include "core/capture/contents/value_layout.h"

#include "core/capture/contents/program_facts.h"
#include "core/capture/thread_log.h"
#include "core/capture/tracking/registry.h"

namespace clscope::capture {
namespace {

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

std::vector<ValueLayout> layoutsOfParameters(const Launch& launch, const twin::Facts& facts) {
    using Kind = api::KernelParameter::Kind;
    const auto kernel = fromWord<cl_kernel>(launch.kernel->handle);
    const std::string& name = launch.kernel->kernel->name;
    const twin::KernelFacts* declared = facts.kernel(name);
    std::vector<ValueLayout> layouts(launch.arguments.size());
    for (cl_uint i = 0; i < layouts.size() && driver.clGetKernelArgInfo; ++i) {
        const api::KernelParameter parameter = api::parameterAnswer(driver.clGetKernelArgInfo, kernel, i);
        const Kind kind = parameter.kind();
        if (const auto type = parameter.elementType())
            layouts[i] = layoutOf(*type);
        if (layouts[i].scalar ||
            (kind != Kind::Value && kind != Kind::Global && kind != Kind::Constant && kind != Kind::Unknown))
            continue;
        if (!declared || i >= declared->parameters.size()) {
            ThreadLog::current().reportGap(
                session::GapKind::ContentsNotTyped,
                "'" + name + "', because " +
                    (facts.problem.empty() ? "it is not in its program's source" : facts.problem));
            break;
        }
        layouts[i] = layoutOfDeclared(declared->parameters[i].type);
    }
    return layouts;
}

} // namespace

ValueLayout layoutOf(api::ElementType type) {
    return type.width == 3 ? ValueLayout{type.scalar, 4, 0b111} : ValueLayout{type.scalar};
}

KernelLayouts layoutsOf(const Launch& launch, cl_device_id device) {
    const std::shared_ptr<ProgramContents> known = programContentsOf(launch);
    const std::pair key{device, launch.kernel->kernel->name};
    if (const std::lock_guard lock(registry().mutex); known->layouts.contains(key))
        return {known->layouts[key]};
    std::vector<ValueLayout> layouts = layoutsOfParameters(launch, *factsOf(launch, device));
    const std::lock_guard lock(registry().mutex);
    return {known->layouts[key] = std::move(layouts), true};
}

} // namespace clscope::capture
