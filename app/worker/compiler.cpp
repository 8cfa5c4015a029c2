#include "app/worker/compiler.h"

#include "app/worker/detection.h"
#include "core/base/words.h"

#include <fmt/core.h>

#include <set>

namespace clscope::lab {
namespace {

using devices::textAnswer;
using devices::valueAnswer;

std::pair<Owned<cl_program>, cl_int> buildSource(cl_context context, cl_device_id device,
                                                 const std::string& source, const std::string& options) {
    const char* text = source.c_str();
    Owned<cl_program> program(
        created("clCreateProgramWithSource", clCreateProgramWithSource, context, 1, &text, nullptr));
    const cl_int status = clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr);
    return {std::move(program), status};
}

Parameter describeParameter(cl_kernel kernel, cl_uint index) {
    const api::KernelParameter declared = api::parameterAnswer(clGetKernelArgInfo, kernel, index);
    if (declared.type.empty())
        throw Failure("the driver does not tell the names and types of a kernel's parameters");
    const std::optional<data::ElementType> element = declared.elementType();
    return {declared, element, element ? element->bytes() : 0};
}

std::array<std::uint64_t, 3> requiredGroupSize(cl_kernel kernel, cl_device_id device) {
    const auto size = valueAnswer<std::array<std::size_t, 3>>(clGetKernelWorkGroupInfo, kernel, device,
                                                              CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    return {size[0], size[1], size[2]};
}

KernelSignature describeKernel(cl_kernel kernel, cl_device_id device) {
    KernelSignature signature{textAnswer(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME)};
    for (cl_uint index = 0, count = valueAnswer<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
         index < count; ++index)
        signature.parameters.push_back(describeParameter(kernel, index));
    signature.maxGroupSize =
        valueAnswer<std::size_t>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
    signature.localBytes =
        valueAnswer<cl_ulong>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE);
    signature.requiredGroupSize = requiredGroupSize(kernel, device);
    return signature;
}

/// An empty kernel whose required work-group size spells out a type: its bytes, its scalar and its width.
std::string probeFor(const std::string& typeName, std::size_t number) {
    std::string scalars = "1";
    std::string widths = "1";
    for (int scalar = 0; scalar < data::scalarCount; ++scalar) {
        for (const int width : {1, 2, 3, 4, 8, 16}) {
            const data::ElementType type{static_cast<data::Scalar>(scalar), width};
            const char* guard = type.scalar == data::Scalar::Half     ? "defined(cl_khr_fp16)"
                                : type.scalar == data::Scalar::Double ? "defined(cl_khr_fp64)"
                                                                      : "1";
            const auto term = [&](int value) {
                return fmt::format("\n#if {}\n+ {} * __builtin_types_compatible_p({}, {})\n#endif\n", guard,
                                   value, typeName, type.name());
            };
            scalars += term(scalar + 1);
            widths += term(width);
        }
    }
    return fmt::format("\n__attribute__((reqd_work_group_size(sizeof({}), {}, {})))\n"
                       "__kernel void clscope_probe_{}(__global int* unused) {{}}\n",
                       typeName, scalars, widths, number);
}

/// Drivers give a typedef's or a struct's name and nothing more, so the compiler is asked in a second build.
/// Where that fails, the types stay unknown and their arguments are taken as bytes.
void resolveNamedTypes(cl_context context, cl_device_id device, std::string source,
                       const std::string& options, Program& program) {
    std::map<std::string, std::vector<Parameter*>> unknown;
    for (KernelSignature& kernel : program.kernels)
        for (Parameter& parameter : kernel.parameters)
            if (parameter.hasNamedType())
                unknown[parameter.typeName()].push_back(&parameter);
    if (unknown.empty())
        return;
    source += "\n#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#endif\n"
              "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n";
    for (std::size_t number = 0; const auto& [typeName, parameters] : unknown)
        source += probeFor(typeName, number++);
    const auto [probes, status] = buildSource(context, device, source, options + " -w");
    if (status != CL_SUCCESS)
        return;
    for (std::size_t number = 0; const auto& [typeName, parameters] : unknown) {
        const std::string name = fmt::format("clscope_probe_{}", number++);
        const Owned<cl_kernel> probe(created("clCreateKernel", clCreateKernel, probes.get(), name.c_str()));
        const auto [bytes, scalar, width] = requiredGroupSize(probe.get(), device);
        for (Parameter* parameter : parameters) {
            parameter->bytes = bytes;
            if (scalar > 1)
                parameter->element = {static_cast<data::Scalar>(scalar - 2), static_cast<int>(width - 1)};
        }
    }
}

CompiledProgram buildWithLog(cl_context context, cl_device_id device, const std::string& source,
                             const std::string& options) {
    auto [handle, status] = buildSource(context, device, source, options);
    CompiledProgram program{{status == CL_SUCCESS}, std::move(handle)};
    program.description.log =
        trimmed(textAnswer(clGetProgramBuildInfo, program.handle.get(), device, CL_PROGRAM_BUILD_LOG));
    if (status != CL_SUCCESS && (status != CL_BUILD_PROGRAM_FAILURE || program.description.log.empty()))
        program.description.log.insert(
            0, fmt::format("error: clBuildProgram failed with {}\n", api::errorName(status)));
    return program;
}

} // namespace

CompiledProgram compileKernel(cl_context context, cl_device_id device, const std::string& source,
                              const std::string& options, const std::string& kernel) {
    CompiledProgram program = buildWithLog(context, device, source, options);
    if (program.description.built)
        program.kernels[kernel].reset(
            created("clCreateKernel", clCreateKernel, program.handle.get(), kernel.c_str()));
    return program;
}

CompiledProgram compile(cl_context context, cl_device_id device, const std::string& source,
                        const std::string& options) {
    CompiledProgram program = buildWithLog(context, device, source, options + " -cl-kernel-arg-info");
    if (!program.description.built)
        return program;
    for (const std::string& name :
         split(textAnswer(clGetProgramInfo, program.handle.get(), CL_PROGRAM_KERNEL_NAMES), ";")) {
        Owned<cl_kernel> kernel(
            created("clCreateKernel", clCreateKernel, program.handle.get(), name.c_str()));
        program.description.kernels.push_back(describeKernel(kernel.get(), device));
        program.kernels[name] = std::move(kernel);
    }
    resolveNamedTypes(context, device, source, options, program.description);
    return program;
}

} // namespace clscope::lab
