#include "core/capture/instrument/twin_kernel.h"

#include "core/api/build_log.h"
#include "core/capture/thread_log.h"

#include <algorithm>
#include <chrono>

namespace clscope::capture {
namespace {

twin::Target targetOf(cl_device_id device) {
    if (valueAnswer<cl_device_type>(driver.clGetDeviceInfo, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU)
        return twin::Target::Cpu;
    const std::string extensions = textAnswer(driver.clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
    return extensions.find("cl_nv_compiler_options") != std::string::npos ? twin::Target::Nvidia
                                                                          : twin::Target::OtherGpu;
}

/// Without its place, which is in a source that the user never sees.
std::string firstErrorIn(const std::string& log) {
    constexpr std::size_t longest = 200;
    for (const api::Diagnostic& diagnostic : api::parseBuildLog(log))
        if (diagnostic.severity == api::Diagnostic::Severity::Error)
            return diagnostic.message.substr(0, longest);
    return log.substr(0, std::min(log.find('\n'), longest));
}

/// The registers that NVIDIA's compiler gives a twin without the inspection, or zero if it does not say.
Word registersWithoutInspection(const twin::Compiler& compiler, cl_context context, cl_device_id device,
                                twin::TwinRequest request) {
    request.inspects = false;
    const twin::Twin light = compiler.rewrite(request);
    // A build that comes from the driver's cache has no log, so this one gets a kernel of a new name.
    const std::string unique = "__kernel void _cs_at" +
                               std::to_string(std::chrono::system_clock::now().time_since_epoch().count()) +
                               "(void) {}";
    const OwnKernel own(context, device, light.source + unique, light.options + " -cl-nv-verbose",
                        request.kernel);
    Word registers = 0;
    for (std::size_t at = 0; (at = own.log.find("Used ", at)) != std::string::npos;)
        registers = std::max(registers, std::strtoul(&own.log[at += 5], nullptr, 10));
    return registers;
}

} // namespace

TwinKernel::TwinKernel(const twin::Compiler& compiler, cl_context context, cl_device_id device,
                       twin::TwinRequest request, bool forSamples)
    : m_groupLimit(request.groupLimit) {
    request.target = targetOf(device);
    request.addressBits = valueAnswer<cl_uint>(driver.clGetDeviceInfo, device, CL_DEVICE_ADDRESS_BITS);
    m_twin = compiler.rewrite(request);
    if (!m_twin.problem.empty())
        return;
    if (request.target == twin::Target::Nvidia && m_twin.options.find("maxrregcount") == std::string::npos) {
        // A group must fit in 65,536 registers. And where few groups are inspected, those should spill to
        // memory before the others lose occupancy.
        const Word items = api::Grid::productOf(m_groupLimit);
        m_mostItems = items == 0 ? 1024 : std::max<Word>((items + 127) / 128 * 128, 256);
        Word registers = std::min<Word>(65536 / m_mostItems / 8 * 8, 255);
        m_suitsSamples = forSamples || !request.inspects;
        if (const Word light = forSamples && request.inspects
                                   ? registersWithoutInspection(compiler, context, device, request)
                                   : 0)
            registers = std::min(registers, std::max<Word>((light + 9) / 8 * 8, 32));

        m_twin.options += " -cl-nv-maxrregcount=" + std::to_string(registers);
    }

    m_own = OwnKernel(context, device, m_twin.source, m_twin.options, request.kernel);
    if (!m_own.kernel)
        m_twin.problem = "the driver does not build its twin: " + firstErrorIn(m_own.log);
}

bool TwinKernel::suitsGroups(api::Sizes localSize) const {
    if (m_mostItems < 1024 && api::Grid::productOf(localSize) > m_mostItems)
        return false;
    for (std::size_t i = 0; i < localSize.size() && m_twin.reliesOnGroupLimit; ++i)
        if (localSize[i] > m_groupLimit[i])
            return false;
    return !m_twin.reliesOnGroupLimit || !localSize.empty();
}

bool TwinKernel::setArguments(std::span<const ArgumentValue> values, std::span<const ArgumentExtent> extents,
                              cl_mem state, const twin::Sample& sample) const {
    cl_uint next = 0;
    bool accepted = true;
    for (const ArgumentValue& value : values) {
        if (value.kind == ArgumentValue::Kind::Svm)
            accepted &= driver.clSetKernelArgSVMPointer(handle(), next++, api::valueIn<void*>(value.bytes)) ==
                        CL_SUCCESS;
        else
            accepted &=
                driver.clSetKernelArg(handle(), next++, value.size,
                                      value.kind == ArgumentValue::Kind::Bytes ? value.bytes.data()
                                                                               : nullptr) == CL_SUCCESS;
    }
    const auto add = [&](const auto&... added) {
        ((accepted &= driver.clSetKernelArg(handle(), next++, sizeof added, &added) == CL_SUCCESS), ...);
    };
    add(state, sample.from, sample.span, sample.edge, sample.cellMask, sample.fuel);
    for (std::size_t i = 0; i < values.size(); ++i) {
        using Kind = twin::Parameter::Kind;
        const twin::Parameter& parameter = m_twin.parameters[i];
        if (parameter.kind == Kind::Pointer || parameter.kind == Kind::Sampler)
            add(extents[i].bytes, extents[i].traits);
        if (parameter.kind == Kind::Pointer && parameter.space != twin::Space::Local)
            add(extents[i].map);
    }
    return accepted;
}

std::vector<twin::Expanded> ProgramTwins::expandedFor(const twin::Compiler& compiler, cl_context context,
                                                      cl_device_id device) const {
    std::vector<twin::Expanded> expanded;
    expanded.reserve(units.size());
    for (const auto& unit : units)
        expanded.push_back(unit->expandedFor(compiler, context, device));
    return expanded;
}

std::shared_ptr<TwinKernel> ProgramTwins::twinFor(const twin::Compiler& compiler, cl_context context,
                                                  cl_device_id device, const api::Grid& grid,
                                                  twin::TwinRequest request, bool forSamples) {
    const bool mayBuild = ThreadLog::current().callbackDepth == 0;
    const auto lock = mayBuild ? std::unique_lock(m_mutex) : std::unique_lock(m_mutex, std::try_to_lock);
    if (!lock)
        return nullptr;
    auto& twins = m_twins[{device, request.kernel, request.counts}];
    bool fitsGroups = !grid.local.empty();
    for (const auto& twin : twins) {
        if (!twin->problem().empty() ||
            (twin->suitsGroups(grid.local) && (twin->suitsSamples() || !forSamples)))
            return twin;
        fitsGroups &= twin->suitsGroups(grid.local);
    }
    if (!mayBuild)
        return nullptr;
    request.units = expandedFor(compiler, context, device);
    if (fitsGroups) {
        request.groupLimit = {1, 1, 1};
        std::ranges::copy(grid.local, request.groupLimit.begin());
    }
    return twins.emplace_back(
        std::make_shared<TwinKernel>(compiler, context, device, std::move(request), forSamples));
}

} // namespace clscope::capture
