#include "core/query/counterparts.h"

#include "core/model/launch_numbers.h"
#include "core/model/sites.h"

namespace clscope::query {
using namespace model;

namespace {

CommandId counterpartOfLaunch(const Model& from, CommandId launch, const Model& to) {
    const KernelId kernel = from[from[launch].launch].kernel;
    const std::uint64_t number = kernel ? launchNumberOf(from, launch) : 0;
    if (number == 0)
        return {};
    const std::vector<std::uint64_t> numbers = launchNumbers(to);
    for (const CommandId other : launchesNamed(to, from[kernel].name))
        if (numbers[other.index()] == number)
            return other;
    return {};
}

bool isSameLine(const Frame* one, const Frame* other) {
    return one && other ? one->line == other->line && one->file == other->file : one == other;
}

} // namespace

CallId counterpartOf(const Model& from, CallId call, const Model& to) {
    if (const CommandId command = from.commandOf(call); command && from[command].launch) {
        const CommandId other = counterpartOfLaunch(from, command, to);
        return other ? to[other].call : CallId();
    }
    if (!from.skips.empty() || !to.skips.empty())
        return {};
    const Frame* site = siteOf(from, call);
    const auto isAlike = [&](const Model& model, CallId id) {
        return model[id].function == from[call].function && isSameLine(siteOf(model, id), site);
    };
    std::size_t before = 0;
    for (std::size_t index = 0; index < call.index(); ++index)
        before += isAlike(from, CallId(index)) ? 1 : 0;
    for (const CallId id : to.calls.ids())
        if (isAlike(to, id) && before-- == 0)
            return id;
    return {};
}

ObjectId counterpartOf(const Model& from, ObjectId object, const Model& to) {
    const CallId creation = counterpartOf(from, from[object].createdBy, to);
    const ObjectId made = creation ? to[creation].subject : ObjectId();
    return made && from[from[object].createdBy].subject == object && to[made].kind == from[object].kind
               ? made
               : ObjectId();
}

KernelId counterpartOf(const Model& from, KernelId kernel, const Model& to) {
    for (const KernelId other : to.kernels.ids())
        if (to[other].name == from[kernel].name)
            return other;
    return {};
}

} // namespace clscope::query
