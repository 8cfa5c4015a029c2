#include "core/findings/inspection.h"

namespace clscope::findings {
namespace {

/// Whether OpenCL could account for a rise of `bytes` between two moments.
bool openClGrew(const Model& model, Nanoseconds from, Nanoseconds to, std::int64_t bytes) {
    constexpr std::int64_t fewObjects = 100;
    const auto rise = [&](const model::Series& series) { return series.at(to) - series.at(from); };
    const std::int64_t muchMemory = std::min<std::int64_t>(bytes / 4, 16 << 20);
    // --sanitize keeps released memory for a while.
    if (const auto [low, high] = model.requestedBytes.between(from, to);
        model.recording.sanitize && low != high)
        return true;
    // A single new program explains the growth, since compilers keep their memory after its release.
    return rise(model.touchedBytes) > muchMemory || rise(model.requestedBytes) > muchMemory ||
           model[ObjectKind::Program].alive.between(from, to).high >
               model[ObjectKind::Program].alive.at(from) ||
           std::ranges::any_of(model.kinds,
                               [&](const model::KindTotals& kind) { return rise(kind.alive) > fewObjects; });
}

} // namespace

void findResidentGrowth(Inspection& inspection) {
    constexpr std::size_t minWaits = 10;
    constexpr int parts = 4;
    constexpr std::int64_t minRise = 64 << 20;
    const Model& model = inspection.model;
    for (const ProcessId process : model.processes.ids()) {
        const std::vector<CallId>& waits = inspection.hostWaits()[process.index()];
        if (waits.size() < minWaits)
            continue;
        // The first rounds are warm-up: drivers compile and allocate on first use.
        const CallId start = waits[waits.size() / 10];
        const Nanoseconds from = model.endOf(start), to = model[waits.back()].start;
        const auto residentAt = [&](int part) {
            return model[process].resident.at(from + (to - from) / parts * part);
        };
        const std::int64_t rise = residentAt(parts) - residentAt(0);
        const bool steady = std::ranges::all_of(std::views::iota(0, parts), [&](int part) {
            return residentAt(part + 1) - residentAt(part) > rise / parts / 4;
        });
        if (residentAt(0) == 0 || rise < minRise || !steady ||
            !inspection.outlastsSkips(waits.front(), waits.back()) || openClGrew(model, from, to, rise))
            continue;
        if (Finding* finding = inspection.add(Rule::Growth, Severity::Note, waits[waits.size() / 2])) {
            finding->message = fmt::format("Resident memory kept rising, from {} to {} across {}, while "
                                           "OpenCL objects stayed flat: the leak "
                                           "is elsewhere.",
                                           formatBytes(residentAt(0)), formatBytes(residentAt(parts)),
                                           counted(waits.size() - waits.size() / 10, "host wait"));
            finding->advice =
                "Look at host allocations in this loop with a heap profiler such as heaptrack. The "
                "driver can leak too.";
        }
    }
}

} // namespace clscope::findings
