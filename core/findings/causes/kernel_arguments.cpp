#include "core/findings/causes/diagnosis.h"

namespace clscope::findings {
namespace {

using Takes = api::KernelParameter::Kind;

void checkLocalArgument(Diagnosis& call, const std::string& label) {
    const char* advice = "For local memory, pass its size in bytes and NULL as the value.";
    if (!call.arguments.isNull(Meaning::ArgumentValue))
        call.broken(CL_INVALID_ARG_VALUE, label + " is local memory, but arg_value is not NULL", advice);
    if (call.arguments.number(Meaning::ArgumentSize) == 0)
        call.broken(CL_INVALID_ARG_SIZE, label + " is local memory, and arg_size is 0", advice);
}

void checkObjectArgument(Diagnosis& call, const std::string& label, const model::KernelParameter& parameter) {
    const ObjectKind kind = parameter.kind() == Takes::Sampler ? ObjectKind::Sampler
                            : parameter.kind() == Takes::Image ? ObjectKind::Image
                            : parameter.kind() == Takes::Pipe  ? ObjectKind::Pipe
                                                               : ObjectKind::Buffer;
    const char* handle = kind == ObjectKind::Sampler ? "cl_sampler" : "cl_mem";
    const std::string advice =
        fmt::format("Pass sizeof({}) and the address of the {} handle.", handle, api::kindName(kind));
    const int invalid = api::traitsOf(kind).invalidHandle;
    const ObjectId object = call.known(Meaning::ArgumentValue);
    if (const std::uint64_t size = call.arguments.number(Meaning::ArgumentSize); size != sizeof(cl_mem))
        call.broken(CL_INVALID_ARG_SIZE,
                    fmt::format("{} has the type {} and takes a {} of {} bytes, but arg_size is {}", label,
                                parameter.type, handle, sizeof(cl_mem), size),
                    advice);
    else if (object && call.model[object].kind != kind)
        call.broken(
            invalid,
            fmt::format("{} has the type {}, but is given {}", label, parameter.type, call.name(object)),
            advice, object);
    else if (!object)
        call.broken(invalid,
                    fmt::format("{} has the type {}, but arg_value does not point to a {}", label,
                                parameter.type, handle),
                    advice);
    if (!object || kind != ObjectKind::Image)
        return;
    const std::uint64_t barred = parameter.access == CL_KERNEL_ARG_ACCESS_READ_ONLY    ? CL_MEM_WRITE_ONLY
                                 : parameter.access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? CL_MEM_READ_ONLY
                                                                                       : 0;
    if ((call.model[object].flags & barred) != 0)
        call.broken(CL_INVALID_ARG_VALUE,
                    fmt::format("{} is {}, but {} has {}", label,
                                barred == CL_MEM_WRITE_ONLY ? "read_only" : "write_only", call.name(object),
                                api::flagNames(api::Type::MemFlags, barred)),
                    "Create the image with CL_MEM_READ_WRITE.", object);
}

void checkValueArgument(Diagnosis& call, const std::string& label, const std::string& type) {
    const std::uint64_t size = call.arguments.number(Meaning::ArgumentSize);
    const std::uint64_t wanted = api::builtInType(type) ? api::builtInType(type)->bytes() : 0;
    if (wanted != 0 && size != wanted)
        call.broken(
            CL_INVALID_ARG_SIZE,
            fmt::format("{} has the type {} of {}, but arg_size is {}", label, type, counted(wanted, "byte"),
                        size),
            call.known(Meaning::ArgumentValue)
                ? "A handle is given where a value belongs: check the argument's index."
                : fmt::format(
                      "Pass a cl_{}: the host's size_t, long and double need not match the kernel's types.",
                      type));
    else if (call.code == CL_INVALID_ARG_SIZE)
        call.broken(
            call.code,
            fmt::format("arg_size {} is not the size of {}{}", size, label,
                        type.empty() ? "" : ", a " + type),
            "Use the cl_ types on the host. A struct needs the same members and alignment on both sides.");
    if (call.arguments.isNull(Meaning::ArgumentValue) && !type.empty())
        call.broken(CL_INVALID_ARG_VALUE,
                    fmt::format("{} has the type {}, but arg_value is NULL", label, type),
                    "Pass the address of the value.");
}

} // namespace

void checkKernelArgument(Diagnosis& call) {
    const ObjectId object = call.known(Meaning::Kernel);
    const model::Kernel& kernel = kernelOf(call.model, object);
    if (!call.arguments.has(Meaning::ArgumentIndex) || kernel.name.empty())
        return;
    const std::uint64_t index = call.arguments.number(Meaning::ArgumentIndex);
    if (index >= kernel.parameters.size())
        return call.broken(CL_INVALID_ARG_INDEX,
                           fmt::format("arg_index is {}, but kernel '{}' has {}", index, kernel.name,
                                       counted(kernel.parameters.size(), "argument")),
                           "Indices start at 0. Compare the calls with the kernel's parameters.", object);
    if (call.function != Function::clSetKernelArg)
        return;
    const model::KernelParameter& parameter = kernel.parameters[index];
    const std::string label = fmt::format("{} of kernel '{}'", argumentName(kernel, index), kernel.name);
    if (parameter.kind() == Takes::Local)
        checkLocalArgument(call, label);
    else if (parameter.takesMemory() || parameter.kind() == Takes::Sampler)
        checkObjectArgument(call, label, parameter);
    else
        checkValueArgument(call, label, parameter.type);
}

} // namespace clscope::findings
