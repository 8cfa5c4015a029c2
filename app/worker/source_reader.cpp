#include "app/worker/source_reader.h"

#include "core/api/build_options.h"
#include "core/api/device_language.h"
#include "core/api/queries.h"
#include "core/base/installation.h"
#include "core/twin/compiler.h"
#include "core/twin/macro_probe.h"

namespace clscope::lab {
namespace {

/// Each of a driver's objects begins with its table of functions. Calls made through that pass no layer, so
/// the experiment's session does not show the probe.
const cl_icd_dispatch& driverOf(cl_device_id device) {
    return **reinterpret_cast<const cl_icd_dispatch* const*>(device);
}

} // namespace

std::vector<twin::Macro> SourceReader::probe(const std::vector<std::string>& questions,
                                             const twin::Source& source) const {
    const cl_icd_dispatch& driver = driverOf(m_device);
    const twin::MacroProbe probe(questions, source);
    const std::string text = probe.source();
    const char* start = text.c_str();
    cl_program program = driver.clCreateProgramWithSource(m_context, 1, &start, nullptr, nullptr);
    if (!program)
        return {};
    cl_kernel kernel = nullptr;
    if (driver.clBuildProgram(program, 1, &m_device, probe.options().c_str(), nullptr, nullptr) == CL_SUCCESS)
        kernel = driver.clCreateKernel(program, twin::MacroProbe::kernel, nullptr);
    const std::string written = api::textWrittenBy(driver, m_context, m_device, kernel, probe.room());
    if (kernel)
        driver.clReleaseKernel(kernel);
    driver.clReleaseProgram(program);
    return probe.answersIn(written);
}

twin::Expanded SourceReader::expand(twin::Source source) {
    std::vector<twin::Macro>& known = m_macros[api::readBuildOptions(source.options).forMacros];
    source.macros = known;
    source.language = api::languageOf(driverOf(m_device), m_device);
    return twin::Compiler(installation::compiler())
        .expand(std::move(source),
                [&](const std::vector<std::string>& questions, const twin::Source& asking) {
                    std::vector<twin::Macro> answers = probe(questions, asking);
                    known.insert(known.end(), answers.begin(), answers.end());
                    return answers;
                });
}

void SourceReader::read(const protocol::Build& request, Program& program) {
    program.source = expand({.text = request.source, .options = request.options, .folder = request.folder});
    program.facts =
        twin::Compiler(installation::compiler())
            .describe({{program.source},
                       api::valueAnswer<cl_uint>(clGetDeviceInfo, m_device, CL_DEVICE_ADDRESS_BITS)});
}

} // namespace clscope::lab
