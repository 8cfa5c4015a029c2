#include "core/export/tables.h"

#include "core/api/names.h"
#include "core/base/words.h"
#include "core/model/accesses.h"
#include "core/model/describe.h"
#include "core/model/details.h"
#include "core/model/lifetimes.h"
#include "core/model/sites.h"
#include "core/model/statistics.h"
#include "core/query/kernel_profiles.h"
#include "core/query/loops.h"
#include "core/query/occupancy.h"
#include "core/query/tracing_cost.h"

#include <fmt/core.h>

namespace clscope::exports {
namespace {
using namespace model;

template <std::integral Number>
Cell cell(Number number) {
    return static_cast<std::int64_t>(number);
}
template <typename Tag>
Cell cell(Id<Tag> id) {
    return id ? cell(id.index()) : Cell();
}
Cell cell(std::string_view text) {
    return text.empty() ? Cell() : Cell(std::string(text));
}
template <typename Value>
Cell cellIf(bool known, const Value& value) {
    return known ? cell(value) : Cell();
}
Cell momentCell(Nanoseconds time) {
    return cellIf(time != never, time);
}
Cell errorCell(int status) {
    return status == 0 ? Cell() : cell(api::errorName(status));
}

const Frame& siteFrame(const Model& model, CallId call) {
    static const Frame unknown;
    const Frame* site = ownFrameOf(model, call);
    return site ? *site : unknown;
}

Table sessionTable(const Model& model, const findings::Coverage& coverage) {
    return {"session",
            {"command TEXT", "folder TEXT", "started_at INTEGER", "duration_ns INTEGER", "ending TEXT",
             "exit_code INTEGER", "signal INTEGER", "calls INTEGER", "truncated INTEGER", "version TEXT",
             "instrumented_by TEXT", "instrumented_times TEXT", "headline TEXT"},
            [&model, &coverage](const Table::Sink& sink) {
                const session::Ending ending = model.ending.value_or(session::Ending());
                sink({cell(shellLine(model.recording.command)), cell(model.recording.folder),
                      cell(model.recording.startedAt), cell(model.end), cell(describeEnding(model)),
                      cellIf(ending.exitCode.has_value(), ending.exitCode.value_or(0)),
                      cellIf(ending.signal.has_value(), ending.signal.value_or(0)), cell(model.callCount),
                      cell(model.truncated), cell(model.recording.version),
                      cell(query::instrumentingOptions(model.recording)),
                      cell(query::describeInstrumentedTimes(model.recording)), cell(coverage.headline)});
            }};
}

Table processTable(const Model& model) {
    return {"processes",
            {"id INTEGER PRIMARY KEY", "pid INTEGER", "command TEXT", "start_ns INTEGER", "end_ns INTEGER"},
            [&model](const Table::Sink& sink) {
                for (const ProcessId id : model.processes.ids())
                    sink({cell(id), cell(model[id].systemId), cell(model[id].command), cell(model[id].start),
                          momentCell(model[id].end)});
            }};
}

Table threadTable(const Model& model) {
    return {
        "threads",
        {"id INTEGER PRIMARY KEY", "process INTEGER REFERENCES processes", "tid INTEGER", "name TEXT"},
        [&model](const Table::Sink& sink) {
            for (const ThreadId id : model.threads.ids())
                sink({cell(id), cell(model[id].process), cell(model[id].systemId), cell(nameOf(model, id))});
        }};
}

/// The program's calls, or the driver's callbacks. The two tables share one range of ids.
Table callTable(const Model& model, const query::Scope& scope, bool callbacks) {
    return {callbacks ? "callbacks" : "calls",
            {"id INTEGER PRIMARY KEY", "name TEXT", "thread INTEGER REFERENCES threads", "start_ns INTEGER",
             "duration_ns INTEGER", "status INTEGER", "error TEXT", "blocking INTEGER",
             "object INTEGER REFERENCES objects", "arguments TEXT", "stack INTEGER"},
            [&model, &scope, callbacks](const Table::Sink& sink) {
                for (const CallId id : model.calls.ids()) {
                    if (!scope.has(id))
                        continue;
                    const Call& call = model[id];
                    if ((call.role() == api::Role::Callback) != callbacks)
                        continue;
                    sink({cell(id), cell(call.signature().name), cell(call.thread), cell(call.start),
                          cellIf(call.returned, call.duration.ns()), cellIf(call.returned, call.status),
                          errorCell(call.status), cell(call.blocking), cell(call.subject),
                          cell(summarizeArguments(model, id)), cell(call.stack)});
                }
            }};
}

Table frameTable(const Model& model) {
    return {"frames",
            {"stack INTEGER", "depth INTEGER", "is_site INTEGER", "function TEXT", "file TEXT",
             "line INTEGER", "module TEXT"},
            [&model](const Table::Sink& sink) {
                for (const StackId id : model.stacks.ids()) {
                    int depth = 0;
                    for (const Frame& frame : model[id].frames) {
                        sink({cell(id), cell(depth), cell(depth == model[id].own), cell(frame.function),
                              cell(frame.file), cellIf(frame.line > 0, frame.line), cell(frame.module)});
                        ++depth;
                    }
                }
            }};
}

Table objectTable(const Model& model, const query::Scope& scope) {
    return {"objects",
            {"id INTEGER PRIMARY KEY", "kind TEXT", "name TEXT", "state TEXT", "refcount INTEGER",
             "bytes INTEGER", "touched INTEGER", "parent INTEGER REFERENCES objects",
             "context INTEGER REFERENCES objects", "created_by INTEGER REFERENCES calls",
             "released_by INTEGER REFERENCES calls", "created_ns INTEGER", "released_ns INTEGER",
             "destroyed_ns INTEGER", "address TEXT"},
            [&model, &scope](const Table::Sink& sink) {
                for (const ObjectId id : model.objects.ids()) {
                    if (!scope.has(id))
                        continue;
                    const Object& object = model[id];
                    const bool created = object.origin == Origin::Created;
                    const bool memory = api::isMemory(object.kind);
                    sink({cell(id), cell(api::kindName(object.kind)), cell(nameOf(model, id)),
                          cellIf(created, nameOf(object.state())), cellIf(created, object.references),
                          cellIf(memory, object.size), cellIf(memory, object.touched), cell(object.parent),
                          cell(object.context), cellIf(created, object.createdBy), cell(object.releasedBy),
                          cellIf(created, createdAt(model, id)), momentCell(releasedAt(model, id)),
                          momentCell(object.destroyedAt), cell(fmt::format("{:#x}", object.address))});
                }
            }};
}

Table commandTable(const Model& model, const query::Scope& scope) {
    return {"commands",
            {"id INTEGER PRIMARY KEY", "call INTEGER REFERENCES calls", "kind TEXT", "name TEXT",
             "queue INTEGER REFERENCES objects", "event INTEGER REFERENCES objects", "status INTEGER",
             "error TEXT", "queued_ns INTEGER", "submitted_ns INTEGER", "start_ns INTEGER",
             "duration_ns INTEGER", "bytes INTEGER", "work_items INTEGER", "group_items INTEGER",
             "recorded_by INTEGER REFERENCES calls", "instrumented INTEGER", "estimated_start_ns INTEGER",
             "estimated_duration_ns INTEGER"},
            [&model, &scope](const Table::Sink& sink) {
                for (const CommandId id : model.commands.ids()) {
                    if (!scope.has(id))
                        continue;
                    const Command& command = model[id];
                    const bool timed = command.measured();
                    const Launch launch = command.launch ? model[command.launch] : Launch();
                    const std::uint64_t bytes = transferBytes(model, id);
                    sink({cell(id), cell(command.call), cell(api::kindName(command.kind)),
                          cell(nameOf(model, id)), cell(command.queue), cell(command.event),
                          cell(command.status), errorCell(command.status), cellIf(timed, command.queued()),
                          cellIf(timed, command.submitted()), cellIf(timed, command.start),
                          cellIf(timed, command.duration.ns()), cellIf(bytes > 0, bytes),
                          cellIf(launch.workItems > 0, launch.workItems),
                          cellIf(launch.groupItems > 0, launch.groupItems),
                          cellIf(command.recorded, definitionOf(model, id)), cell(isInstrumented(model, id)),
                          cellIf(command.estimated(), command.start),
                          cellIf(command.estimated(), command.duration.ns())});
                }
            }};
}

Table kernelTable(const Model& model, const query::Scope& scope) {
    return {
        "kernels",
        {"name TEXT", "launches INTEGER", "measured INTEGER", "total_ns INTEGER", "total_is_estimate INTEGER",
         "min_ns INTEGER", "median_ns INTEGER", "p99_ns INTEGER", "max_ns INTEGER", "local_bytes INTEGER",
         "private_bytes INTEGER", "checked_launches INTEGER", "instrumented INTEGER"},
        [&model, &scope](const Table::Sink& sink) {
            auto checked = checkedLaunchesByKernel(model);
            for (const auto& [name, kernel, times] : kernelStatistics(model, scope.range, scope.matches())) {
                const bool timed = times.measured > 0;
                const Kernel built = kernel ? model[kernel] : Kernel();
                sink({cell(name), cell(times.count), cell(times.measured), cellIf(timed, times.total),
                      cell(times.estimated), cellIf(timed, times.min), cellIf(timed, times.median),
                      cellIf(timed, times.p99), cellIf(timed, times.max), cell(built.localBytes),
                      cell(built.privateBytes), cell(checked[name]), cell(times.instrumented)});
            }
        }};
}

Table iterationTable(const Model& model, const query::Scope& scope) {
    return {
        "iterations",
        {"loop INTEGER", "is_inner INTEGER", "number INTEGER", "from_ns INTEGER", "to_ns INTEGER",
         "launches INTEGER", "first_command INTEGER REFERENCES commands", "slowed_by_timing INTEGER"},
        [&model, &scope](const Table::Sink& sink) {
            const query::Loops loops = query::findLoops(model, scope.range);
            for (std::size_t loop = 0; loop < loops.all.size(); ++loop)
                for (std::size_t number = 1; const query::Iteration& iteration : loops.all[loop].iterations)
                    sink({cell(loop), cell(loops.all[loop].isInner()), cell(number++), cell(iteration.from),
                          cell(iteration.to), cell(std::uint32_t{iteration.launches}), cell(iteration.first),
                          cell(bool{iteration.isSlowedByTiming})});
        }};
}

Table profileTable(const Model& model, const query::Scope& scope) {
    return {"profiles",
            {"id INTEGER PRIMARY KEY",
             "kernel TEXT",
             "size TEXT",
             "command INTEGER REFERENCES commands",
             "launches INTEGER",
             "steady INTEGER",
             "launch_ns INTEGER",
             "flops INTEGER",
             "global_bytes INTEGER",
             "local_bytes INTEGER",
             "distinct_bytes INTEGER",
             "bound_by TEXT",
             "bound TEXT",
             "integer_operations INTEGER",
             "atomics INTEGER",
             "time_shares TEXT",
             "registers INTEGER",
             "spill_bytes INTEGER",
             "occupancy REAL",
             "occupancy_limited_by TEXT"},
            [&model, &scope](const Table::Sink& sink) {
                for (const query::KernelProfile& profile :
                     query::kernelProfiles(model, scope.range, scope.matches())) {
                    const CountedLaunch& counts = model.countedLaunches[profile.counted];
                    const query::LineTotals totals = query::totalsOf(counts);
                    const std::optional<query::Bound> bound = query::boundOf(counts, profile.time);
                    const std::optional<query::Occupancy> occupancy = query::occupancyOf(counts);
                    const twin::Generated& generated = counts.generated;
                    sink({cell(profile.counted),
                          cell(model[profile.kernel].name),
                          cell(describeSize(model, profile)),
                          cell(counts.command),
                          cell(profile.launches),
                          cell(profile.isSteady),
                          cellIf(profile.time > 0, profile.time),
                          cell(totals.flops),
                          cell(totals.globalBytes()),
                          cell(totals.bytesIn(twin::Space::Local)),
                          cell(counts.distinctBytes),
                          bound ? cell(keyOf(bound->limit)) : Cell(),
                          bound ? cell(bound->message()) : Cell(),
                          cell(totals.integerOperations),
                          cell(totals.atomics),
                          cell(query::hasMeasuredLines(counts) ? "measured" : "estimated"),
                          cellIf(generated.registers != 0, generated.registers),
                          cellIf(generated.registers != 0, generated.spillBytes),
                          occupancy ? Cell(occupancy->share) : Cell(),
                          occupancy ? cell(occupancy->limitedBy) : Cell()});
                }
            }};
}

Table profileLineTable(const Model& model, const query::Scope& scope) {
    return {"profile_lines",
            {"profile INTEGER REFERENCES profiles", "file TEXT", "line INTEGER", "text TEXT",
             "executions INTEGER", "flops INTEGER", "global_bytes INTEGER", "local_bytes INTEGER",
             "remarks TEXT", "time_share REAL", "integer_operations INTEGER", "atomics INTEGER",
             "generated_code TEXT"},
            [&model, &scope](const Table::Sink& sink) {
                for (const query::KernelProfile& profile :
                     query::kernelProfiles(model, scope.range, scope.matches())) {
                    const twin::Profile& counts = profile.countsIn(model);
                    const std::vector<std::vector<std::string>> remarks = query::remarksByLine(counts);
                    const std::vector<query::LineTotals> totals = query::totalsByLine(counts);
                    std::map<std::size_t, std::string> code;
                    for (const twin::Generated::Piece& piece : counts.generated.code)
                        code[piece.line] += piece.text;
                    for (std::size_t index = 0; index < totals.size(); ++index) {
                        const twin::LineCounts& line = counts.lines[index];
                        sink({cell(profile.counted), cell(line.line.file), cell(line.line.number),
                              cell(line.line.text), cell(line.executions), cell(line.flops),
                              cell(line.bytesIn(twin::Space::Global)), cell(line.bytesIn(twin::Space::Local)),
                              cell(joined(remarks[index], " ")), totals[index].timeShare,
                              cell(totals[index].integerOperations), cell(totals[index].atomics),
                              cell(code[index])});
                    }
                }
            }};
}

Table buildTable(const Model& model) {
    return {"builds",
            {"program INTEGER REFERENCES objects", "call INTEGER REFERENCES calls", "failed INTEGER",
             "options TEXT", "log TEXT", "source TEXT"},
            [&model](const Table::Sink& sink) {
                for (const ObjectId id : model.objects.ids()) {
                    const ProgramDetails& program = programOf(model, id);
                    for (const Build& build : program.builds)
                        sink({cell(id), cell(build.call), cell(build.failed), cell(build.options),
                              cell(build.log), program.source ? cell(*program.source) : Cell()});
                }
            }};
}

Table memoryTable(const Model& model, const query::Scope& scope) {
    return {"memory",
            {"measure TEXT", "process INTEGER REFERENCES processes", "time_ns INTEGER", "bytes INTEGER"},
            [&model, &scope](const Table::Sink& sink) {
                const auto add = [&](std::string_view measure, ProcessId process, const Series& series) {
                    for (const std::size_t row : series.steps().ids())
                        if (scope.range.contains(series.steps()[row].time))
                            sink({cell(measure), cell(process), cell(series.steps()[row].time),
                                  cell(series.steps()[row].value)});
                };
                add("requested", {}, model.requestedBytes);
                add("touched", {}, model.touchedBytes);
                for (const ProcessId id : model.processes.ids())
                    add("resident", id, model[id].resident);
            }};
}

Table findingTable(const Export& job) {
    return {"findings",
            {"id INTEGER PRIMARY KEY", "rule TEXT", "severity TEXT", "count INTEGER", "message TEXT",
             "advice TEXT", "detail TEXT", "call INTEGER REFERENCES calls",
             "object INTEGER REFERENCES objects", "file TEXT", "line INTEGER", "function TEXT", "kernel TEXT",
             "kernel_file TEXT", "kernel_line INTEGER", "kernel_text TEXT"},
            [&job](const Table::Sink& sink) {
                std::size_t id = 0;
                for (const findings::Finding& finding : job.findings) {
                    const Frame& site = siteFrame(job.model, finding.call);
                    const auto inKernel = finding.kernelSite.value_or(findings::KernelSite());
                    sink({cell(id++), cell(nameOf(finding.rule)), cell(nameOf(finding.severity)),
                          cell(finding.count), cell(finding.message), cell(finding.advice),
                          cell(finding.detail), cell(finding.call), cell(finding.object), cell(site.file),
                          cellIf(site.line > 0, site.line), cell(site.function), cell(inKernel.kernel),
                          cell(inKernel.line.file), cellIf(inKernel.line.number > 0, inKernel.line.number),
                          cell(inKernel.line.text)});
                }
            }};
}

Table relatedTable(const Export& job) {
    return {
        "related",
        {"finding INTEGER REFERENCES findings", "role TEXT", "call INTEGER REFERENCES calls", "file TEXT",
         "line INTEGER", "function TEXT", "kernel TEXT", "kernel_file TEXT", "kernel_line INTEGER",
         "kernel_text TEXT"},
        [&job](const Table::Sink& sink) {
            for (std::size_t id = 0; id < job.findings.size(); ++id)
                for (const auto& [role, call, kernelSite] : job.findings[id].related) {
                    const auto inKernel = kernelSite.value_or(findings::KernelSite());
                    const Frame& site = siteFrame(job.model, call);
                    sink({cell(id), cell(role), cell(call), cell(site.file), cellIf(site.line > 0, site.line),
                          cell(site.function), cell(inKernel.kernel), cell(inKernel.line.file),
                          cellIf(inKernel.line.number > 0, inKernel.line.number), cell(inKernel.line.text)});
                }
        }};
}

Table gapTable(const std::vector<findings::Gap>& gaps) {
    return {"gaps",
            {"kind TEXT", "count INTEGER", "message TEXT", "call INTEGER REFERENCES calls"},
            [&gaps](const Table::Sink& sink) {
                for (const findings::Gap& gap : gaps)
                    sink({cell(gap.kind), cell(gap.count), cell(gap.message), cell(gap.call)});
            }};
}

std::vector<Table> tablesOf(Export& job) {
    const Model& model = job.model;
    job.expect(model.calls.size() + model.objects.size() + model.commands.size() +
               model.requestedBytes.steps().size() + model.touchedBytes.steps().size());
    std::vector<Table> tables{sessionTable(model, job.coverage),
                              processTable(model),
                              threadTable(model),
                              callTable(model, job.scope, false),
                              callTable(model, job.scope, true),
                              frameTable(model),
                              objectTable(model, job.scope),
                              commandTable(model, job.scope),
                              kernelTable(model, job.scope),
                              iterationTable(model, job.scope),
                              profileTable(model, job.scope),
                              profileLineTable(model, job.scope),
                              buildTable(model),
                              memoryTable(model, job.scope),
                              findingTable(job),
                              relatedTable(job),
                              gapTable(job.coverage.gaps)};
    for (Table& table : tables) {
        if (job.member)
            joinToOthers(table, job);
        table.produce = [&job, produce = std::move(table.produce)](const Table::Sink& sink) {
            produce([&](Table::Row row) {
                job.advance();
                sink(row);
            });
        };
    }
    return tables;
}

} // namespace

void forEachTable(const Sessions& sessions, const std::function<void(const Table&)>& visit) {
    sessions.forEach([&](Export& job) { std::ranges::for_each(tablesOf(job), visit); });
    if (const std::vector<findings::Gap> gaps = sessions.gaps(); !gaps.empty()) {
        Table table = gapTable(gaps);
        joinAsOfAll(table);
        visit(table);
    }
}

} // namespace clscope::exports
