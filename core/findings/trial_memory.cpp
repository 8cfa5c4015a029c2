#include "core/findings/trial_memory.h"

#include "core/api/opencl.h"
#include "core/findings/wording.h"
#include "core/model/accesses.h"
#include "core/model/details.h"

namespace clscope::findings {
namespace {

/// The memory objects that one stack created in a context.
struct Series {
    std::vector<ObjectId> objects;
    std::uint64_t bytes = 0;
    CallId firstRelease;
    bool canBeTrial = true;
    bool ranOut = false;
};
using SeriesKey = std::pair<ObjectId, model::StackId>;

SeriesKey seriesOf(const Model& model, ObjectId memory) {
    return {model[memory].context, model[model[memory].createdBy].stack};
}

bool fillsHalfOfDevice(const Model& model, const Series& series) {
    return std::ranges::any_of(
        contextOf(model, model[series.objects.front()].context).devices, [&](ObjectId device) {
            const std::uint64_t size = deviceOf(model, device).number(CL_DEVICE_GLOBAL_MEM_SIZE);
            return size != 0 && series.bytes >= size / 2;
        });
}

/// Whether the command makes the driver commit the memory, and gets no data into it or out of it.
bool onlyTouches(const Model& model, const model::Command& command, const model::MemoryAccess& access) {
    constexpr std::uint64_t share = 1024;
    return command.kind == api::CommandKind::Fill || command.kind == api::CommandKind::Migrate ||
           (!command.launch && access.region.bytes() <= model[access.root].size / share);
}

std::map<SeriesKey, Series> seriesHeldAtOnce(const Model& model) {
    std::map<SeriesKey, Series> all;
    for (const ObjectId id : model.objects.ids()) {
        const model::Object& object = model[id];
        if (!object.ownsMemory())
            continue;
        Series& series = all[seriesOf(model, id)];
        series.canBeTrial &=
            object.releasedBy && !object.reachedUnseen && object.createdBy < series.firstRelease;
        if (!series.canBeTrial)
            continue;
        series.objects.push_back(id);
        series.bytes += object.size;
        series.firstRelease = std::min(series.firstRelease, object.releasedBy);
    }
    return all;
}

} // namespace

bool lacksMemory(int status) {
    return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
           status == CL_OUT_OF_HOST_MEMORY;
}

std::set<ObjectId> findTrialMemory(const Model& model) {
    std::map<SeriesKey, Series> all = seriesHeldAtOnce(model);
    const auto noteFailure = [&](CallId call, int status) {
        if (!lacksMemory(status))
            return;
        const ObjectId used = model[call].subject;
        const SeriesKey key =
            used && model[used].ownsMemory()
                ? seriesOf(model, used)
                : SeriesKey(model::Arguments(model, call).object(Meaning::Context), model[call].stack);
        if (const auto series = all.find(key); series != all.end())
            series->second.ranOut = true;
    };
    for (const CallId id : model.failedCalls)
        noteFailure(id, model[id].status);
    for (const CommandId id : model.failedCommands)
        noteFailure(model[id].call, model[id].status);
    std::erase_if(all, [&](const auto& entry) {
        const Series& series = entry.second;
        return !series.canBeTrial || series.objects.size() < 2 ||
               !(series.ranOut || fillsHalfOfDevice(model, series));
    });

    for (const CommandId id : model.commands.ids()) {
        if (all.empty())
            break;
        for (const model::MemoryAccess& access : accessesOf(model, id))
            if (!onlyTouches(model, model[id], access))
                all.erase(seriesOf(model, access.root));
    }
    std::set<ObjectId> trials;
    for (const auto& [key, series] : all)
        trials.insert(series.objects.begin(), series.objects.end());
    return trials;
}

} // namespace clscope::findings
