#include "core/capture/owned.h"

#include "core/capture/spare_memory.h"
#include "core/capture/thread_log.h"

namespace clscope::capture {

Owned<cl_mem> makeOwnBuffer(cl_context context, Word bytes) {
    Owned<cl_mem> buffer(bytes <= spareMemory()
                             ? driver.clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr)
                             : nullptr);
    constexpr Word worthCounting = 1 << 20;
    const auto uncount = [](cl_mem /*gone*/, void* size) {
        countOwnMemory(-static_cast<std::int64_t>(toWord(size)));
    };
    if (buffer && bytes >= worthCounting &&
        driver.clSetMemObjectDestructorCallback(buffer.get(), uncount, fromWord<void*>(bytes)) == CL_SUCCESS)
        countOwnMemory(static_cast<std::int64_t>(bytes));
    return buffer;
}

void noteOwnBuild(std::string_view kernel) {
    ThreadLog::current().record(session::OwnBuild{kernel});
}

bool buildOwnProgram(cl_program program, cl_device_id device, const std::string& options,
                     std::string_view kernel) {
    noteOwnBuild(kernel);
    const cl_int status = driver.clBuildProgram(program, 1, &device, options.c_str(), nullptr, nullptr);
    noteOwnBuild("");
    return status == CL_SUCCESS;
}

OwnKernel::OwnKernel(cl_context context, cl_device_id device, const std::string& source,
                     const std::string& options, const std::string& name) {
    const char* text = source.c_str();
    program.reset(driver.clCreateProgramWithSource(context, 1, &text, nullptr, nullptr));
    build(device, options, name);
}

OwnKernel OwnKernel::load(cl_context context, cl_device_id device, std::string_view binary,
                          const std::string& options, const std::string& name) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    const std::size_t size = binary.size();
    OwnKernel own;
    own.program.reset(driver.clCreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, nullptr));
    own.build(device, options, name);
    return own;
}

void OwnKernel::build(cl_device_id device, const std::string& options, const std::string& name) {
    if (!program)
        return;
    if (buildOwnProgram(program.get(), device, options, name))
        kernel.reset(driver.clCreateKernel(program.get(), name.c_str(), nullptr));
    log = textAnswer(driver.clGetProgramBuildInfo, program.get(), device, CL_PROGRAM_BUILD_LOG);
}

std::string OwnKernel::binaryFor(cl_device_id device) const {
    const auto devices = listAnswer<cl_device_id>(driver.clGetProgramInfo, program.get(), CL_PROGRAM_DEVICES);
    const auto sizes =
        listAnswer<std::size_t>(driver.clGetProgramInfo, program.get(), CL_PROGRAM_BINARY_SIZES);
    const std::size_t index = std::ranges::find(devices, device) - devices.begin();
    if (index >= std::min(devices.size(), sizes.size()))
        return {};
    std::vector<std::string> binaries;
    std::vector<char*> places;
    binaries.reserve(sizes.size());
    places.reserve(sizes.size());
    for (const std::size_t size : sizes)
        places.push_back(binaries.emplace_back(size, '\0').data());
    const cl_int status = driver.clGetProgramInfo(program.get(), CL_PROGRAM_BINARIES,
                                                  places.size() * sizeof(char*), places.data(), nullptr);
    return status == CL_SUCCESS ? binaries[index] : "";
}

} // namespace clscope::capture
