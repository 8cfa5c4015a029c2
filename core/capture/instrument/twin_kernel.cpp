#include "core/capture/instrument/twin_kernel.h"

#include "core/api/build_options.h"
#include "core/base/wire.h"
#include "core/capture/connection.h"
#include "core/capture/instrument/builders.h"
#include "core/capture/instrument/instrumented.h"
#include "core/capture/user_cache.h"
#include "core/twin/building.h"

namespace clscope::capture {
namespace {

constexpr std::size_t mostKeptTwins = 4096;

struct KeptTwin {
    twin::Twin twin;
    std::string binary;

    auto fields() { return std::tie(twin, binary); }
};

/// It stands for the request, the device, and the clscope-compiler that answers.
std::string fileOf(twin::TwinRequest& request, const DeviceTraits& device) {
    std::error_code ignored;
    const std::filesystem::path compiler = settings.compiler.data();
    std::string key = device.identity + std::to_string(file_size(compiler, ignored)) + ' ' +
                      std::to_string(last_write_time(compiler, ignored).time_since_epoch().count());
    wire::put(key, request);
    return UserCache::fileFor(key);
}

} // namespace

bool ArgumentValue::giveTo(cl_kernel kernel, cl_uint index) const {
    return (kind == Kind::Svm
                ? driver.clSetKernelArgSVMPointer(kernel, index, api::valueIn<void*>(bytes))
                : driver.clSetKernelArg(kernel, index, size, kind == Kind::Bytes ? bytes.data() : nullptr)) ==
           CL_SUCCESS;
}

TwinKernel::TwinKernel(cl_context context, cl_device_id device, twin::TwinRequest request) {
    const DeviceTraits traits(device);
    m_target = request.target = traits.target;
    request.addressBits = traits.addressBits;
    request.parameterBytes = traits.parameterBytes;
    const UserCache cache("twins-3");
    [[maybe_unused]] static const bool trimmed = cache.trim(mostKeptTwins);
    const std::string file = fileOf(request, traits);
    std::optional<KeptTwin> kept = cache.read<KeptTwin>(file);
    m_twin = kept ? std::move(kept->twin) : twinCompiler().rewrite(request);
    if (!m_twin.problem.empty())
        return;
    // Sums may then be reordered in long loops alone, which a comparison of early launches would not show.
    if (m_twin.behaviour.hasLoops && api::readBuildOptions(m_twin.options).mayReorderSums)
        trust = Trust::Beside;
    const std::string options = optionsFor(request, m_twin);
    if (const std::string binary = kept ? kept->binary : buildElsewhere(device, traits, m_twin, options);
        !binary.empty())
        m_own = OwnKernel::load(context, device, binary, options, request.kernel);
    if (!m_own.kernel)
        m_own = OwnKernel(context, device, m_twin.source, options, request.kernel);
    if (!m_own.kernel)
        m_twin.problem =
            "the driver does not build clscope's copy of the kernel: " + twin::firstErrorIn(m_own.log);
    else if (!kept) // PoCL makes its code at the launch, and keeps that by source. A binary would cost it
                    // more.
        cache.write(file,
                    KeptTwin{m_twin, traits.target == twin::Target::Cpu ? "" : m_own.binaryFor(device)});
    m_twin.source = {};
}

Owned<cl_kernel> TwinKernel::variablesKernel() const {
    return Owned<cl_kernel>(driver.clCreateKernel(m_own.program.get(), twin::Twin::variablesKernel, nullptr));
}

bool TwinKernel::takesMapOf(std::size_t parameter) const {
    return std::ranges::any_of(m_twin.added, [parameter](const twin::AddedArgument& added) {
        return added.kind == twin::AddedArgument::Kind::Map && added.parameter == parameter;
    });
}

bool TwinKernel::setArguments(const TwinArguments& arguments) const {
    using Kind = twin::AddedArgument::Kind;
    cl_uint next = 0;
    bool accepted = true;
    for (const ArgumentValue& value : arguments.values)
        accepted &= value.giveTo(handle(), next++);
    for (const twin::AddedArgument& added : m_twin.added) {
        const auto set = [&](const auto& value) { accepted &= setOwnArguments(handle(), next, value); };
        const ArgumentExtent extent =
            added.kind >= Kind::Extent ? arguments.extents[added.parameter] : ArgumentExtent();
        if (added.kind == Kind::State)
            set(arguments.state);
        else if (added.kind == Kind::Log)
            set(arguments.log);
        else if (added.kind == Kind::Setup)
            set(arguments.setup);
        else if (added.kind == Kind::Extent)
            set(std::min(extent.bytes, twin::Extent::bytes.largest()) | extent.flags);
        else if (extent.allocation != 0)
            accepted &= driver.clSetKernelArgSVMPointer(handle(), next, fromWord<void*>(extent.allocation)) ==
                        CL_SUCCESS;
        else
            set(extent.map);
        ++next;
    }
    return accepted;
}

} // namespace clscope::capture
