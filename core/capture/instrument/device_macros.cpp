#include "core/capture/instrument/device_macros.h"

#include "core/capture/process_state.h"

#include <map>
#include <mutex>
#include <set>
#include <sstream>

namespace clscope::capture {
namespace {

using Macros = std::map<std::string, twin::Macro>;

struct KnownMacros {
    std::mutex mutex;
    std::map<std::pair<cl_device_id, std::string>, Macros> byDevice;
};

/// A kernel that writes out a line for each name: "-", or "+" and the macro's value.
std::string probeFor(const std::set<std::string>& names) {
    std::string source =
        "#define _CS_QUOTE(x) #x\n#define _CS_TEXT(x) _CS_QUOTE((x))\n__constant char answers[] =\n";
    for (const std::string& name : names)
        source.append("#ifdef ")
            .append(name)
            .append("\n\"+\" _CS_TEXT(")
            .append(name)
            .append(") \"\\n\"\n#else\n\"-\\n\"\n#endif\n");
    return source + ";\n__kernel void probe(__global char* out, uint room) {\n"
                    "    for (uint i = 0; i < sizeof answers && i < room; i++) out[i] = answers[i];\n}\n";
}

Macros probe(cl_context context, cl_device_id device, const std::string& options,
             const std::set<std::string>& names) {
    const OwnKernel own(context, device, probeFor(names), options, "probe");
    std::string answers(256 * names.size(), '\0');
    const auto room = static_cast<cl_uint>(answers.size());
    const Owned<cl_command_queue> queue(driver.clCreateCommandQueue(context, device, 0, nullptr));
    const Owned<cl_mem> buffer(
        driver.clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, room, answers.data(), nullptr));
    cl_mem out = buffer.get();
    const std::size_t one = 1;
    if (!own.kernel || !queue || !buffer ||
        driver.clSetKernelArg(own.kernel.get(), 0, sizeof(cl_mem), &out) != CL_SUCCESS ||
        driver.clSetKernelArg(own.kernel.get(), 1, sizeof room, &room) != CL_SUCCESS ||
        driver.clEnqueueNDRangeKernel(queue.get(), own.kernel.get(), 1, nullptr, &one, &one, 0, nullptr,
                                      nullptr) != CL_SUCCESS ||
        driver.clEnqueueReadBuffer(queue.get(), out, CL_TRUE, 0, room, answers.data(), 0, nullptr, nullptr) !=
            CL_SUCCESS)
        return {};

    Macros macros;
    std::istringstream lines(api::textIn(answers));
    for (const std::string& name : names) {
        std::string line;
        if (!std::getline(lines, line))
            return {};
        const bool defined = line.starts_with("+(");
        macros[name] = {name, defined, defined ? line.substr(2, line.size() - 3) : ""};
    }
    return macros;
}

} // namespace

std::vector<twin::Macro> askDeviceMacros(cl_context context, cl_device_id device, const std::string& options,
                                         const std::vector<std::string>& names) {
    auto& known = processState<KnownMacros>();
    std::unique_lock lock(known.mutex);
    Macros& macros = known.byDevice[{device, options}];
    std::set<std::string> unknown;
    for (const std::string& name : names)
        if (!macros.contains(name))
            unknown.insert(name);
    if (!unknown.empty()) {
        // The commonest are asked along with the first, to save later probes.
        if (macros.empty())
            unknown.insert({"__OPENCL_VERSION__", "__OPENCL_C_VERSION__", "__ENDIAN_LITTLE__", "__cplusplus",
                            "cl_khr_fp16", "cl_khr_fp64", "cl_amd_fp64", "cl_khr_subgroups",
                            "cl_intel_subgroups"});
        lock.unlock();
        Macros found = probe(context, device, options, unknown);
        if (found.empty())
            return {};
        lock.lock();
        macros.merge(found);
    }
    std::vector<twin::Macro> answers;
    answers.reserve(names.size());
    for (const std::string& name : names)
        answers.push_back(macros.at(name));
    return answers;
}

} // namespace clscope::capture
