#include "core/twin/building.h"

#include "core/api/build_log.h"
#include "core/api/build_options.h"
#include "core/api/meanings.h"

#include <algorithm>

namespace clscope::twin {

Target targetOf(bool isCpu, std::string_view extensions) {
    return isCpu                                                                 ? Target::Cpu
           : extensions.find("cl_nv_compiler_options") != std::string_view::npos ? Target::Nvidia
                                                                                 : Target::OtherGpu;
}

// A twin needs more registers than its kernel, and on NVIDIA a group must fit in 65,536.
std::string optionsFor(const TwinRequest& request, const Twin& twin) {
    if (request.target != Target::Nvidia || api::readBuildOptions(twin.options).limitsRegisters)
        return twin.options;
    const std::uint64_t items = api::Grid::productOf(request.groupLimit);
    const std::uint64_t rounded = items == 0 ? 1024 : (items + 127) / 128 * 128;
    return twin.options +
           " -cl-nv-maxrregcount=" + std::to_string(std::min<std::uint64_t>(65536 / rounded / 8 * 8, 255));
}

std::string firstErrorIn(const std::string& log) {
    constexpr std::size_t longest = 200;
    for (const api::Diagnostic& diagnostic : api::parseBuildLog(log))
        if (diagnostic.severity == api::Diagnostic::Severity::Error)
            return diagnostic.message.substr(0, longest);
    return log.substr(0, std::min(log.find('\n'), longest));
}

} // namespace clscope::twin
