#include "core/compare/line_changes.h"

#include "core/base/words.h"
#include "core/query/kernel_profiles.h"

#include <cmath>
#include <deque>

namespace clscope::compare {

std::map<std::string, KernelLines> kernelLinesOf(const model::Model& model) {
    std::map<std::string, KernelLines> byName;
    for (const query::KernelProfile& kernel : query::kernelProfiles(model)) {
        if (kernel.time == 0 || byName.contains(model[kernel.kernel].name))
            continue;
        const twin::Profile& profile = kernel.countsIn(model);
        KernelLines& timed = byName[model[kernel.kernel].name];
        timed.measured = query::hasMeasuredLines(profile);
        for (std::size_t index = 0; const query::LineTotals& totals : query::totalsByLine(profile)) {
            const twin::Line& line = profile.lines[index++].line;
            timed.lines.push_back({line.number, validUtf8(trimmed(line.text)),
                                   std::llround(totals.timeShare * static_cast<double>(kernel.time))});
        }
    }
    return byName;
}

LineChanges compareLines(const KernelLines& before, const KernelLines& after) {
    std::map<std::string_view, std::deque<std::size_t>> unpaired;
    for (std::size_t index = 0; index < before.lines.size(); ++index)
        unpaired[before.lines[index].text].push_back(index);
    std::vector<std::optional<std::size_t>> partners;
    std::vector<bool> isKept(before.lines.size());
    for (const TimedLine& line : after.lines) {
        std::deque<std::size_t>& alike = unpaired[line.text];
        partners.emplace_back();
        if (!alike.empty()) {
            isKept[*(partners.back() = alike.front())] = true;
            alike.pop_front();
        }
    }
    LineChanges changes{.measured = before.measured && after.measured};
    // Removed lines follow the kept line that they followed, and so come before what took their place.
    const auto addRemovedFrom = [&](std::size_t index) {
        for (; index < isKept.size() && !isKept[index]; ++index)
            changes.lines.push_back({before.lines[index], {}});
    };
    addRemovedFrom(0);
    for (std::size_t index = 0; const std::optional<std::size_t> partner : partners) {
        changes.lines.push_back(
            {partner ? std::optional(before.lines[*partner]) : std::nullopt, after.lines[index++]});
        if (partner)
            addRemovedFrom(*partner + 1);
    }
    return changes;
}

report::Table lineChangeTable(const LineChanges& changes) {
    constexpr std::size_t longestText = 90;
    using report::Table;
    Table table{.columns = {{"line"}, {"before"}, {"after"}, {"source", "", Table::Kind::Text}},
                .mostRows = 40};
    const auto timeOf = [](const std::optional<TimedLine>& line) { return line ? line->time : 0; };
    Nanoseconds wholeBefore = 0, wholeAfter = 0;
    for (const auto& [before, after] : changes.lines) {
        wholeBefore += timeOf(before);
        wholeAfter += timeOf(after);
    }
    const auto cell = [&](const std::optional<TimedLine>& line) {
        if (!line)
            return Table::Cell();
        return Table::Cell{.text = (changes.measured ? "" : "≈ ") + formatDuration(line->time),
                           .value = line->time,
                           .share = query::ratioOf(line->time, std::max(wholeBefore, wholeAfter))};
    };
    for (const auto& [before, after] : changes.lines) {
        if (before && after && 100 * before->time < wholeBefore && 100 * after->time < wholeAfter)
            continue;
        const TimedLine& line = after ? *after : *before;
        table.rows.push_back({report::textCell(std::to_string(line.number)), cell(before), cell(after),
                              report::textCell((!after    ? "- "
                                                : !before ? "+ "
                                                          : "  ") +
                                               cutAfter(line.text, longestText))});
    }
    return table;
}

} // namespace clscope::compare
