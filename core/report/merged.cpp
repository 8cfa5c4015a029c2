#include "core/report/merged.h"

#include "core/base/words.h"
#include "core/findings/set_coverage.h"
#include "core/findings/wording.h"
#include "core/model/sites.h"
#include "core/query/overview.h"
#include "core/query/tracing_cost.h"
#include "core/report/table.h"

namespace clscope::report {
namespace {

std::string frameKey(const model::Frame* frame) {
    return frame ? fmt::format("{} {} {}", frame->file, model::placeOf(*frame), frame->function) : "";
}

/// What is the same for one mistake in every rank.
std::string findingKey(const model::Model& model, const findings::Finding& finding) {
    const model::Call call = finding.call ? model[finding.call] : model::Call();
    return fmt::format("{} {} {} {}|{}|{}|{}|{}", nameOf(finding.rule), nameOf(finding.severity),
                       call.signature().name, call.status, frameKey(siteOf(model, finding.call)),
                       frameKey(finding.caller ? &*finding.caller : nullptr), finding.kernel,
                       finding.kernelSite ? finding.kernelSite->place() : "");
}

/// Gaps that differ only in their counts are one.
std::string gapKey(const findings::Gap& gap) {
    return fmt::format("{}|{}|{}", gap.kind, gap.cause, joined(gap.kernels));
}

Table::Cell measureCell(bool inBytes, std::int64_t value) {
    return inBytes ? bytesCell(value) : durationCell(value);
}

} // namespace

bool MergedReport::SharedList::add(std::string key, std::size_t member, const findings::Finding& finding) {
    while (m_rows.contains(key) && items[m_rows[key]].members.back() == member)
        // If a session has several findings with one key, its nth shares a row with the other sessions' nth.
        key += '+';
    const auto [row, isNew] = m_rows.try_emplace(key, items.size());
    if (isNew) {
        items.push_back({.finding = finding, .members = {member}});
        return true;
    }
    Shared& shared = items[row->second];
    shared.finding.count += finding.count;
    shared.finding.cost += finding.cost;
    shared.members.push_back(member);
    return false;
}

void MergedReport::set(Measure measure, std::optional<std::int64_t> value) {
    auto known = std::ranges::find(m_measures, measure.title, &Measure::title);
    if (known == m_measures.end()) {
        // A session that never launches a kernel spends no time in it.
        measure.values.assign(m_set.members.size(), 0);
        known = m_measures.insert(known, std::move(measure));
    }
    known->values[m_sessions.size()] = value;
}

void MergedReport::addFigures(const model::Model& model, const query::Overview& overview,
                              const query::Scope& scope) {
    const auto timeOf = [this](const model::DeviceTimes& times) {
        m_estimated = m_estimated || (times.estimated && times.measured > 0);
        return times.measured > 0 || times.count == 0 ? std::optional(times.total) : std::nullopt;
    };
    const auto addTo = [](std::optional<Nanoseconds>& sum, std::optional<Nanoseconds> time) {
        sum = sum && time ? std::optional(*sum + *time) : std::nullopt;
    };
    std::optional<Nanoseconds> kernels = 0, transfers = 0;
    std::int64_t bytes = 0;
    for (const model::KernelStatistics& kernel : overview.kernels)
        addTo(kernels, timeOf(kernel.times));
    for (const model::TransferStatistics& kind : transferStatistics(model, scope.range, scope.matches())) {
        addTo(transfers, timeOf(kind.times));
        bytes += static_cast<std::int64_t>(kind.bytes);
    }
    const query::DeviceTime& busiest = overview.devices.front();
    set({"total", "time"}, overview.span);
    set({"kernels", "kernels"}, kernels);
    set({"transfers", "transfers"}, transfers);
    set({"idle", "device idle"}, busiest.timed ? std::optional(busiest.idle()) : std::nullopt);
    set({"bytes-moved", "bytes moved", {}, true}, bytes);
    set({"peak-requested", "peak memory", {}, true}, scope.peakOf(model.requestedBytes));
    for (const model::KernelStatistics& kernel : overview.kernels)
        set({"kernel", "kernel '" + kernel.name + "'", kernel.name}, timeOf(kernel.times));
    m_sessions.push_back({shellLine(model.recording.command), model.recording.host, describeEnding(model),
                          overview.calls.count, model.truncated});
}

void MergedReport::add(const model::Model& model, const Digest& digest, const query::Scope& scope) {
    const findings::Analysis& analysis = digest.analysis;
    const std::size_t member = m_sessions.size();
    const bool inText = m_form == Form::Text;
    addFigures(model, digest.overview, scope);
    if (!inText)
        m_sessions.back().json = sessionJson(model, digest, scope);
    for (const findings::Finding& finding : analysis.findings) {
        if (m_findings.add(findingKey(model, finding), member, finding)) {
            m_findings.items.back().printed = findingsAsText(model, {&finding, 1});
            m_findings.items.back().json = findingJson(model, finding);
        }
    }
    for (const findings::Gap& gap : analysis.coverage.gaps) {
        if (m_gaps.add(gapKey(gap), member, {.count = gap.count})) {
            m_gaps.items.back().printed = gapsAsText({{gap}});
            m_gaps.items.back().json = gapJson(model, gap);
        }
    }
    m_scopes[analysis.coverage.scope].push_back(member);
    m_headlines[analysis.coverage.headline].push_back(member);
    m_instrumented[query::describeInstrumentedTimes(model.recording)].push_back(member);
    m_hasCheckedKernels = m_hasCheckedKernels || !model.checkedLaunches.empty();
    m_isPartial = m_isPartial || model.truncated || analysis.coverage.share.skippedCalls > 0;
    m_narrowed = m_narrowed || !scope.isWhole();
}

std::vector<MergedReport::Spread> MergedReport::spreads() const {
    std::vector<Spread> all;
    if (!m_set.mixture.empty())
        return all;
    for (const Measure& measure : m_measures) {
        if (std::ranges::count(measure.values, std::optional<std::int64_t>()) > 0)
            continue;
        const auto most = std::ranges::max_element(measure.values);
        double sum = 0;
        for (const std::optional<std::int64_t>& value : measure.values)
            sum += static_cast<double>(*value);
        const auto mean = static_cast<std::int64_t>(sum / static_cast<double>(measure.values.size()));
        if (mean > 0)
            all.push_back({&measure, *std::ranges::min(measure.values), mean, **most,
                           static_cast<std::size_t>(most - measure.values.begin())});
    }
    std::ranges::stable_sort(all, std::greater(), [](const Spread& spread) {
        return spread.measure->kernel.empty() ? model::never : spread.most - spread.mean;
    });
    return all;
}

std::vector<MergedReport::Shared> MergedReport::sortedFindings() const {
    std::vector<Shared> sorted = m_findings.items;
    std::ranges::stable_sort(sorted, std::greater(), [](const Shared& shared) {
        return std::pair(shared.finding.severity, shared.finding.cost);
    });
    return sorted;
}

std::string MergedReport::bySessions(const std::map<std::string, std::vector<std::size_t>>& sentences) const {
    std::vector<std::string> parts;
    for (const auto& [sentence, members] : sentences)
        if (!sentence.empty())
            parts.push_back(
                sentences.size() == 1
                    ? sentence
                    : fmt::format("In {}: {}", describeMembers(m_set.members, members), sentence));
    return joined(parts, " ");
}

std::string MergedReport::sessionTable() const {
    const bool isJob = m_set.members.front().rank.has_value();
    Table table{.columns = {{isJob ? "Ranks" : "Sessions", "", Table::Kind::Text},
                            {"host", "", Table::Kind::Text},
                            {"calls"}},
                .mostRows = m_set.members.size()};
    for (const model::Member& member : m_set.members)
        table.rows.push_back({textCell(member.label), textCell(m_sessions[member.index].host),
                              countCell(m_sessions[member.index].calls)});
    for (const Measure& measure : m_measures) {
        if (!measure.kernel.empty())
            continue;
        table.columns.push_back({measure.title});
        for (std::size_t row = 0; const std::optional<std::int64_t>& value : measure.values)
            table.rows[row++].push_back(value ? measureCell(measure.inBytes, *value)
                                              : textCell("not available"));
    }
    return report::asText(table);
}

std::string MergedReport::imbalanceText() const {
    constexpr double even = 1.1;
    Table table{{{"Imbalance", "", Table::Kind::Text},
                 {"least"},
                 {"mean"},
                 {"most"},
                 {"most / mean"},
                 {"most in", "", Table::Kind::Text}}};
    std::string verdict;
    for (const Spread& spread : spreads()) {
        const bool inBytes = spread.measure->inBytes;
        const std::string& label = m_set.members[spread.mostIn].label;
        table.rows.push_back({textCell(spread.measure->title), measureCell(inBytes, spread.least),
                              measureCell(inBytes, spread.mean), measureCell(inBytes, spread.most),
                              textCell(fmt::format("{:.2f}", spread.ratio())),
                              textCell(spread.least == spread.most ? "" : label)});
        if (spread.measure->key != "kernels")
            continue;
        if (m_hasCheckedKernels || m_isPartial || !m_set.doubt.empty())
            verdict = fmt::format("\nWhether kernel time is even can't be told, because {}.\n",
                                  m_hasCheckedKernels ? "it includes the checks of --check-kernels"
                                  : m_isPartial       ? "a part of a run is missing"
                                                      : "the ranks may be of different jobs");
        else if (spread.ratio() < even)
            verdict = "\nKernel time is even: none has a tenth more than the mean.\n";
        else
            verdict = fmt::format("\nKernel time is uneven: {} has {:.2f} times the mean, which is {} more "
                                  "than an even share.\n",
                                  label, spread.ratio(), formatDuration(spread.most - spread.mean));
    }
    return verdict + report::asText(table) +
           (m_estimated ? "Device times are estimates, since only some commands were timed.\n" : "");
}

std::string MergedReport::asText() const {
    std::map<std::pair<std::string, std::string>, std::vector<std::size_t>> byEnding;
    for (const model::Member& member : m_set.members)
        byEnding[{m_sessions[member.index].command, m_sessions[member.index].ending}].push_back(member.index);
    std::map<std::size_t, std::string> endings;
    for (const auto& [run, members] : byEnding)
        endings[members.front()] =
            fmt::format("In {}, {} {}.\n", describeMembers(m_set.members, members), run.first, run.second);
    std::string text = headlineAsText(m_set.mixture + m_set.doubt) + headlineAsText(bySessions(m_headlines));
    for (const auto& [first, line] : endings)
        text += line;
    if (const std::string instrumented = bySessions(m_instrumented); !instrumented.empty())
        text += instrumented + '\n';
    if (m_narrowed)
        text += "Only what is in the range and passes the filter.\n";
    text += sessionTable() + imbalanceText();

    const auto where = [this](const Shared& shared, bool counts) {
        if (shared.members.size() == 1)
            return fmt::format("    Only in {}.\n", m_set.members[shared.members.front()].label);
        return fmt::format("    In {}{}; shown for {}.\n", describeMembers(m_set.members, shared.members),
                           counts ? ", " + counted(shared.finding.count, "time") + " in all" : "",
                           m_set.members[shared.members.front()].label);
    };
    std::vector<findings::Finding> all;
    std::string listed;
    for (const Shared& shared : sortedFindings()) {
        all.push_back(shared.finding);
        listed += '\n' + shared.printed + where(shared, true);
    }
    const std::vector<findings::Gap> ofSet = findings::gapsOf(m_set);
    const bool hasGaps = !m_gaps.items.empty() || !ofSet.empty();
    text += all.empty() ? fmt::format("\nNo findings{}. {}\n", hasGaps ? " in what was checked" : "",
                                      bySessions(m_scopes))
                        : "\nFindings: " + countFindings(all) + '\n' + listed;
    if (hasGaps)
        text += '\n';
    for (const Shared& gap : m_gaps.items)
        text += gap.printed + where(gap, false);
    return printable(text + gapsAsText({ofSet}));
}

} // namespace clscope::report
