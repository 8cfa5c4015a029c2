#include "core/capture/contents/chosen_launch.h"

#include "core/capture/contents/meter.h"
#include "core/capture/spare_memory.h"
#include "core/capture/thread_log.h"
#include "core/session/contents.h"

#include <set>

namespace clscope::capture {
namespace {

std::string refusalOf(const Launch& launch) {
    constexpr Word mostBytes = 256 << 20;
    if (launch.step != 0)
        return "it ran inside a command buffer";
    std::set<const Tracked*> memory;
    Word bytes = 0;
    for (const KernelArgument& argument : launch.arguments)
        if (argument.object && api::isMemory(argument.object->kind) &&
            memory.insert(argument.object.get()).second)
            bytes += wholeOf(*argument.object).size;
    if (bytes > mostBytes)
        return "its memory objects hold " + std::to_string((bytes >> 20) + 1) + " MiB, and the limit is " +
               std::to_string(mostBytes >> 20) + " MiB";
    if (2 * bytes > spareMemory())
        return "the limits on the process's memory leave no room for copies of its memory objects";
    return {};
}

} // namespace

bool hasChosenLaunch(const PendingCommand& command) {
    bool isKept = false;
    for (const Launch& launch : command.work.launches) {
        if (settings.captureNth == 0 || launch.kernel->kernel->name != settings.captureKernel.data() ||
            ++shared->capturedKernelLaunches != settings.captureNth)
            continue;
        const session::ChosenLaunch chosen{command.token, launch.step, settings.captureNth,
                                           refusalOf(launch)};
        ThreadLog::current().record(chosen);
        isKept = chosen.refusal.empty();
    }
    return isKept;
}

} // namespace clscope::capture
