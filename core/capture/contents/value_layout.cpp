#include "core/capture/contents/value_layout.h"

#include "core/api/pixel_types.h"
#include "core/capture/contents/program_facts.h"
#include "core/capture/thread_log.h"
#include "core/capture/tracking/registry.h"

namespace clscope::capture {
namespace {

ValueLayout layoutOfStruct(const twin::StructValues& values, Word bytes) {
    std::optional<api::Scalar> narrowest;
    std::vector<ScalarRun> runs;
    for (const twin::ValueRun& run : values.runs) {
        if (const auto type = api::builtInType(run.scalar)) {
            narrowest = std::min(narrowest.value_or(type->scalar), type->scalar);
            runs.push_back({type->bytes(), run.offset, run.count, run.stride});
        }
    }
    if (std::ranges::count(runs, 0, &ScalarRun::count) > 0) // The memory then holds one struct.
        bytes = Word{1} << 48;
    if (runs.empty() || bytes == 0)
        return {};
    if (runs.size() == 1 && runs[0].count * runs[0].scalarBytes == bytes)
        return layoutOf({*narrowest});
    return {narrowest, bytes, std::make_shared<const std::vector<ScalarRun>>(std::move(runs))};
}

/// Gives why that can't be done, if it can't.
std::string takeDeclaredLayout(ValueLayout& layout, const twin::Facts& facts, const std::string& kernel,
                               std::size_t index) {
    const twin::KernelFacts* declared = facts.kernel(kernel);
    if (!declared || index >= declared->parameters.size())
        return facts.problem.empty() ? "it is not in its program's source" : facts.problem;
    const twin::Type& type = declared->parameters[index].type;
    if (const auto builtIn = api::builtInType(type.name))
        layout = layoutOf(*builtIn);
    for (const twin::StructValues& values : facts.structs) {
        if (values.kernel == kernel && values.parameter == index) {
            layout = layoutOfStruct(values, type.bytes);
            return values.problem;
        }
    }
    return {};
}

std::vector<ParameterView> viewsOfParameters(const Launch& launch, const twin::Facts& facts) {
    using Kind = api::KernelParameter::Kind;
    const auto kernel = fromWord<cl_kernel>(launch.kernel->handle);
    const std::string& name = launch.kernel->kernel->name;
    const twin::KernelFacts* declared = facts.kernel(name);
    std::vector<ParameterView> views(launch.arguments.size());
    std::string problem;
    for (cl_uint i = 0; i < views.size() && driver.clGetKernelArgInfo; ++i) {
        if (declared && i < declared->parameters.size())
            views[i] = {.mayRead = declared->parameters[i].mayRead,
                        .mayWrite = declared->parameters[i].mayWrite,
                        .isFromCode = declared->problem.empty()};
        const api::KernelParameter parameter = api::parameterAnswer(driver.clGetKernelArgInfo, kernel, i);
        const Kind kind = parameter.kind();
        if (const auto type = parameter.elementType())
            views[i].layout = layoutOf(*type);
        else if (kind == Kind::Value || kind == Kind::Global || kind == Kind::Constant ||
                 kind == Kind::Unknown)
            problem = std::max(problem, takeDeclaredLayout(views[i].layout, facts, name, i));
    }
    if (!problem.empty())
        ThreadLog::current().reportGap(session::GapKind::ContentsNotTyped,
                                       "'" + name + "', because " + problem);
    return views;
}

} // namespace

ValueLayout layoutOf(api::ElementType type) {
    const Word bytes = bytesOf(type.scalar);
    if (type.width != 3)
        return {type.scalar, bytes};
    return {type.scalar, type.bytes(),
            std::make_shared<const std::vector<ScalarRun>>(1, ScalarRun{bytes, 0, 3, bytes})};
}

ValueLayout layoutOfImage(cl_mem image) {
    return layoutOf(api::storedTypeOf(
        valueAnswer<cl_image_format>(driver.clGetImageInfo, image, CL_IMAGE_FORMAT).image_channel_data_type,
        valueAnswer<Word>(driver.clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE)));
}

KernelViews viewsOf(const Launch& launch, cl_device_id device) {
    const std::shared_ptr<ProgramContents> known = programContentsOf(launch);
    const std::pair key{device, launch.kernel->kernel->name};
    if (const std::lock_guard lock(registry().mutex); known->views.contains(key))
        return {known->views[key]};
    const auto views = std::make_shared<const std::vector<ParameterView>>(
        viewsOfParameters(launch, *factsOf(launch, device)));
    const std::lock_guard lock(registry().mutex);
    return {known->views[key] = views, true};
}

} // namespace clscope::capture
