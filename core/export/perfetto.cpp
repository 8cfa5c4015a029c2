#include "core/api/names.h"
#include "core/export/formats.h"
#include "core/export/text_file.h"
#include "core/model/accesses.h"
#include "core/model/describe.h"
#include "core/model/details.h"
#include "core/model/lanes.h"
#include "core/model/lifetimes.h"
#include "core/model/sites.h"
#include "core/query/roofline.h"
#include "core/query/tracing_cost.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <set>

namespace clscope::exports {
namespace {
using namespace model;

std::string jsonString(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// The format counts in microseconds; three decimals keep every nanosecond.
std::string microseconds(Nanoseconds time) {
    return fmt::format("{}{}.{:03}", time < 0 ? "-" : "", std::abs(time / 1000), std::abs(time % 1000));
}

std::string detailsOf(const findings::Gap& gap) {
    return fmt::format(R"("cat":"gap","s":"g","args":{{"count":{},"message":{}}})", gap.count,
                       jsonString(gap.message));
}

/// What the sessions in one trace share.
struct TraceFile {
    TextFile text;
    const char* separator = "\n";
    std::uint32_t lastMadeUpId = (1U << 30) - 1; ///< Made-up processes and threads lie above every real id.
    std::uint64_t lastFlow = 0;
    std::set<std::uint32_t> realIds;
};

/// Chrome's trace event format, which Perfetto opens. Queues and lifetimes are shown as extra threads.
class Trace {
public:
    Trace(Export& job, TraceFile& file)
        : m_job(job), m_model(job.model), m_file(file), m_inventory(++file.lastMadeUpId),
          m_prefix(job.member ? job.member->label + ": " : ""),
          m_offset(job.member ? job.member->offset : 0) {}

    void write() {
        m_job.expect(expectedRows());
        numberTracks();
        nameTracks();
        addRemark("headline", m_job.coverage.headline);
        addRemark("instrumented times", query::describeInstrumentedTimes(m_model.recording));
        for (const CountedLaunch& counted : m_model.countedLaunches)
            m_profiles[counted.command] = &counted;
        for (const CallId id : m_model.calls.ids())
            addCall(id);
        for (const CommandId id : m_model.commands.ids())
            addCommand(id);
        for (std::size_t kind = 0; kind < api::objectKindCount; ++kind)
            addLifetimes(static_cast<api::ObjectKind>(kind));
        addCounter(m_inventory, "requested bytes", m_model.requestedBytes);
        addCounter(m_inventory, "touched bytes", m_model.touchedBytes);
        for (const ProcessId id : m_model.processes.ids())
            addCounter(m_ids.at(m_model[id].systemId), "resident bytes", m_model[id].resident);
        for (const findings::Finding& finding : m_job.findings)
            addFinding(finding);
        for (const findings::Gap& gap : m_job.coverage.gaps)
            addEvent('i', {m_inventory, m_inventory}, gap.call ? m_model[gap.call].start : m_model.end,
                     gap.kind, detailsOf(gap));
        for (const Skip& skip : m_model.skips)
            addSlice({m_inventory, m_inventory}, "gap", "skipped", skip.from, skip.to.value_or(m_model.end),
                     fmt::format(R"("calls":{})", skip.calls));
    }

private:
    struct Track {
        std::uint32_t pid = 0;
        std::uint32_t tid = 0;
    };

    std::uint64_t expectedRows() const {
        std::uint64_t rows = m_model.calls.size() + m_model.commands.size() + m_model.objects.size() +
                             m_model.requestedBytes.steps().size() + m_model.touchedBytes.steps().size();
        for (const KindTotals& totals : m_model.kinds)
            rows += totals.alive.steps().size();
        return rows;
    }

    void addEvent(char phase, Track track, Nanoseconds time, std::string_view name, std::string_view rest) {
        m_file.text.write(fmt::format(R"({}{{"ph":"{}","pid":{},"tid":{},"ts":{},"name":{},{}}})",
                                      std::exchange(m_file.separator, ",\n"), phase, track.pid, track.tid,
                                      microseconds(time + m_offset), jsonString(name), rest));
    }

    void addSlice(Track track, std::string_view category, std::string_view name, Nanoseconds start,
                  Nanoseconds end, std::string_view details) {
        addEvent('X', track, start, name,
                 fmt::format(R"("cat":"{}","dur":{},"args":{{{}}})", category, microseconds(end - start),
                             details));
    }

    void addName(std::string_view what, Track track, std::string_view name) {
        addEvent('M', track, 0, what, fmt::format(R"("args":{{"name":{}}})", jsonString(name)));
    }

    void addRemark(std::string_view name, const std::string& message) {
        if (!message.empty())
            addEvent('i', {m_inventory, m_inventory}, 0, name,
                     fmt::format(R"("cat":"remark","s":"g","args":{{"message":{}}})", jsonString(message)));
    }

    Track newTrack(std::uint32_t pid, const std::string& name, std::size_t lane) {
        const Track track{pid, ++m_file.lastMadeUpId};
        addName("thread_name", track, lane == 0 ? name : fmt::format("{}, lane {}", name, lane + 1));
        return track;
    }

    Track trackOf(ThreadId id) const {
        return {m_ids.at(m_model[m_model[id].process].systemId), m_ids.at(m_model[id].systemId)};
    }

    std::optional<Track> trackOf(CommandId id) const {
        const std::optional<std::size_t> lane = laneOf(m_model, id);
        return lane ? std::optional(m_queueTracks.at(m_model[id].queue)[*lane]) : std::nullopt;
    }

    /// Ranks on different hosts, or in containers, can have the same ids.
    void numberTracks() {
        for (const ProcessId id : m_model.processes.ids())
            m_ids[m_model[id].systemId] = 0;
        for (const ThreadId id : m_model.threads.ids())
            m_ids[m_model[id].systemId] = 0;
        for (auto& [real, shown] : m_ids)
            shown = m_file.realIds.insert(real).second ? real : ++m_file.lastMadeUpId;
    }

    void nameTracks() {
        addName("process_name", {m_inventory, m_inventory}, m_prefix + "OpenCL objects");
        const std::string options = query::instrumentingOptions(m_model.recording);
        for (const ProcessId id : m_model.processes.ids())
            addName("process_name", {m_ids.at(m_model[id].systemId), m_ids.at(m_model[id].systemId)},
                    m_prefix + m_model[id].command +
                        (options.empty() ? "" : " (instrumented by " + options + ")"));
        for (const ThreadId id : m_model.threads.ids())
            addName("thread_name", trackOf(id), nameOf(m_model, id));
        for (const ObjectId id : m_model.objects.ids())
            for (std::size_t lane = 0; lane < queueOf(m_model, id).lanes.size(); ++lane)
                m_queueTracks[id].push_back(
                    newTrack(m_ids.at(m_model[m_model.processOf(id)].systemId), nameOf(m_model, id), lane));
    }

    void addCall(CallId id) {
        m_job.advance();
        if (!m_job.scope.has(id))
            return;
        const Call& call = m_model[id];
        std::string details = fmt::format(R"("call":{},"arguments":{})", id.index(),
                                          jsonString(summarizeArguments(m_model, id)));
        if (call.stack)
            details += R"(,"site":)" + jsonString(describeSite(m_model, id));
        if (call.failed())
            details += R"(,"error":)" + jsonString(api::errorName(call.status));
        if (!call.returned)
            details += R"(,"returned":false)";
        addSlice(trackOf(call.thread), call.role() == api::Role::Callback ? "callback" : "call",
                 call.signature().name, call.start, m_model.endOf(id), details);
        if (call.failed())
            addEvent('i', trackOf(call.thread), call.start, api::errorName(call.status),
                     R"("cat":"error","s":"t")");
    }

    void addCommand(CommandId id) {
        m_job.advance();
        const std::optional<Track> track = trackOf(id);
        if (!track || !m_job.scope.has(id))
            return;
        const Command& command = m_model[id];
        std::string details = fmt::format(R"("command":{},"queued_ns":{},"submitted_ns":{})", id.index(),
                                          command.queued() + m_offset, command.submitted() + m_offset);
        if (command.launch)
            details += fmt::format(R"(,"work_items":{})", m_model[command.launch].workItems);
        else
            details += fmt::format(R"(,"bytes":{})", transferBytes(m_model, id));
        if (isInstrumented(m_model, id))
            details += R"(,"instrumented":true)";
        if (command.estimated())
            details += R"(,"estimated":true)";
        if (const auto profile = m_profiles.find(id); profile != m_profiles.end()) {
            const query::LineTotals totals = query::totalsOf(*profile->second);
            details += fmt::format(R"(,"flops":{},"global_bytes":{},"local_bytes":{})", totals.flops,
                                   totals.globalBytes(), totals.bytesIn(twin::Space::Local));
        }
        addSlice(*track, api::kindName(command.kind), (command.estimated() ? "≈ " : "") + nameOf(m_model, id),
                 command.start, command.end(), details);

        const Call& call = m_model[command.call];
        addFlow("enqueue", trackOf(call.thread), call.start, *track, command.start);
        for (const CommandId earlier : awaitedBy(m_model, command.call))
            if (const std::optional<Track> source = trackOf(earlier); source && m_job.scope.has(earlier))
                addFlow("dependency", *source, m_model[earlier].start, *track, command.start);
    }

    /// Each end binds to the slice that is open on its track at its time.
    void addFlow(std::string_view name, Track from, Nanoseconds fromTime, Track to, Nanoseconds toTime) {
        const std::string identity = fmt::format(R"("cat":"flow","id":{})", ++m_file.lastFlow);
        addEvent('s', from, fromTime, name, identity);
        addEvent('f', to, toTime, name, identity + R"(,"bp":"e")");
    }

    void addLifetimes(api::ObjectKind kind) {
        const KindTotals& totals = m_model[kind];
        const std::string name(api::kindName(kind));
        for (std::size_t lane = 0; lane < totals.lanes.size(); ++lane) {
            const Track track = newTrack(m_inventory, name + " lifetimes", lane);
            for (const std::size_t row : totals.lanes[lane].ids()) {
                m_job.advance();
                const ObjectId id = totals.lanes[lane][row];
                if (!m_job.scope.has(id))
                    continue;
                const Nanoseconds start = createdAt(m_model, id);
                addSlice(track, "lifetime", nameOf(m_model, id), start,
                         std::max(start, std::min(m_model[id].destroyedAt, m_model.end)),
                         fmt::format(R"("object":{},"state":"{}")", id.index(), nameOf(m_model[id].state())));
            }
        }
        addCounter(m_inventory, name + " count", totals.alive);
    }

    void addCounter(std::uint32_t pid, std::string_view name, const Series& series) {
        for (const std::size_t row : series.steps().ids()) {
            m_job.advance();
            const Series::Step& step = series.steps()[row];
            // The last step before the range gives the counter its first value.
            if (step.time > m_job.scope.range.to ||
                (row + 1 < series.steps().size() && series.steps()[row + 1].time < m_job.scope.range.from))
                continue;
            addEvent('C', {pid, pid}, step.time, name, fmt::format(R"("args":{{"value":{}}})", step.value));
        }
    }

    void addFinding(const findings::Finding& finding) {
        const Call* call = finding.call ? &m_model[finding.call] : nullptr;
        addEvent(
            'i', call ? trackOf(call->thread) : Track{m_inventory, m_inventory},
            call ? call->start : m_model.end, nameOf(finding.rule),
            fmt::format(R"("cat":"finding","s":"g","args":{{"severity":"{}","message":{},"advice":{}{}}})",
                        nameOf(finding.severity), jsonString(finding.message), jsonString(finding.advice),
                        finding.kernelSite ? R"(,"kernel_site":)" + jsonString(finding.kernelSite->place())
                                           : ""));
    }

    Export& m_job;
    const Model& m_model;
    TraceFile& m_file;
    std::uint32_t m_inventory; ///< The made-up process for objects and memory.
    std::string m_prefix;
    Nanoseconds m_offset;
    std::map<std::uint32_t, std::uint32_t> m_ids; ///< In the trace, by the system's.
    std::map<ObjectId, std::vector<Track>> m_queueTracks;
    std::map<CommandId, const twin::Profile*> m_profiles;
};

} // namespace

void writePerfetto(const Sessions& sessions, const Target& target) {
    TraceFile file{TextFile(target.path, target.allowed)};
    file.text.write(R"({"displayTimeUnit":"ns","traceEvents":[)");
    sessions.forEach([&](Export& job) { Trace(job, file).write(); });
    for (const findings::Gap& gap : sessions.gaps())
        file.text.write(fmt::format(R"({}{{"ph":"i","pid":0,"tid":0,"ts":0,"name":{},{}}})", file.separator,
                                    jsonString(gap.kind), detailsOf(gap)));
    file.text.write("\n]}\n");
    file.text.commit();
}

} // namespace clscope::exports
