#include "core/model/session_set.h"

#include "core/base/error.h"
#include "core/base/words.h"
#include "core/model/loader.h"

#include <fmt/core.h>

#include <set>

namespace clscope::model {

namespace {

constexpr Nanoseconds oneSecond = 1'000'000'000;

struct Start {
    std::string file;
    session::Recording recording;

    Nanoseconds time() const {
        constexpr Nanoseconds latest = Nanoseconds{1} << 62;
        return recording.origin > 0
                   ? std::min(recording.origin, latest)
                   : std::clamp<std::int64_t>(recording.startedAt, 0, latest / oneSecond) * oneSecond;
    }
    std::string program() const { return recording.command.empty() ? "" : recording.command.front(); }
};

/// What shows that two ranks are of different jobs, as a clause. Empty if nothing does.
std::string differenceOf(const Start& one, const Start& other) {
    // A launcher starts its ranks within minutes, even on the largest machines.
    constexpr Nanoseconds longestLaunch = 600 * oneSecond;
    const session::Recording &first = one.recording, &second = other.recording;
    if (first.job != second.job)
        return "have different job ids";
    if (first.ranks && second.ranks && first.ranks != second.ranks)
        return fmt::format("are of jobs of {} and of {} ranks", *first.ranks, *second.ranks);
    if (first.ranks.has_value() != second.ranks.has_value() || first.version != second.version)
        return "were not recorded in the same way";
    if (const Nanoseconds apart = std::abs(one.time() - other.time()); apart > longestLaunch)
        return fmt::format("began {} apart", formatDuration(apart));
    // One job can run several programs, but without its id that is the less likely reading.
    if (first.job.empty() && one.program() != other.program())
        return "ran different programs";
    return {};
}

std::string mixtureOf(const std::vector<Start>& starts) {
    std::map<int, const Start*> byRank;
    const Start* first = nullptr;
    for (const Start& start : starts) {
        if (start.recording.rank.value_or(-1) < 0)
            continue;
        first = first ? first : &start;
        const auto [same, isNew] = byRank.try_emplace(*start.recording.rank, &start);
        const std::string difference =
            isNew ? differenceOf(*first, start) : fmt::format("are both rank {}", *start.recording.rank);
        if (!difference.empty())
            return fmt::format(
                "These are not the ranks of one job: {} and {} {}. They are listed by their file names. "
                "Give one job's sessions alone, and remove those that an earlier job left.",
                (isNew ? first : same->second)->file, start.file, difference);
    }
    return {};
}

} // namespace

SessionSet sessionSetOf(const std::vector<std::string>& files) {
    std::vector<Start> starts;
    std::set<std::filesystem::path> seen;
    for (const std::string& file : files) {
        Loader loader(file);
        loader.step();
        if (!seen.insert(std::filesystem::canonical(file)).second)
            throw Error(fmt::format("{} is given twice", file));
        starts.push_back({file, loader.model().recording});
    }
    SessionSet set{.mixture = mixtureOf(starts)};
    const bool isJob =
        !starts.empty() && set.mixture.empty() &&
        std::ranges::all_of(starts, [](const Start& start) { return start.recording.rank >= 0; });
    if (!isJob) {
        for (const Start& start : starts)
            set.members.push_back({set.members.size(), start.file, std::nullopt, start.file});
        return set;
    }
    std::ranges::sort(starts, {}, [](const Start& start) { return start.recording.rank; });
    set.jobSize = starts.front().recording.ranks;
    const Nanoseconds origin = std::ranges::min_element(starts, {}, &Start::time)->time();
    for (const Start& start : starts)
        set.members.push_back({set.members.size(), start.file, start.recording.rank,
                               fmt::format("rank {}", *start.recording.rank), start.time() - origin});
    return set;
}

void forEachMember(SessionSet& set, TimeRange range,
                   const std::function<void(const Member&, const Model&, TimeRange)>& visit) {
    Nanoseconds end = 0, firstEnd = never;
    const Member* firstToEnd = nullptr;
    std::set<std::string> hosts;
    bool hasJobId = false;
    for (const Member& member : set.members) {
        const Model model = load(member.file);
        end = std::max(end, member.offset + model.end);
        if (model.ending && member.offset + model.end < firstEnd) {
            firstEnd = member.offset + model.end;
            firstToEnd = &member;
        }
        hosts.insert(model.recording.host);
        hasJobId = !model.recording.job.empty();
        visit(member, model,
              {std::clamp<Nanoseconds>(range.from - member.offset, 0, model.end),
               range.to == never ? never : std::max<Nanoseconds>(range.to - member.offset, 0)});
    }
    if (range.from > end)
        throw Error(fmt::format("the range begins at {}, and the last session ends at {}",
                                formatDuration(range.from), formatDuration(end)));
    if (!firstToEnd || !firstToEnd->rank)
        return;
    // A job's ranks run at the same time. Hosts' clocks differ, and a batch job's id is that of all its
    // steps.
    const Nanoseconds slack = hasJobId ? 10 * oneSecond : hosts.size() > 1 ? 2 * oneSecond : 0;
    if (const Member& last = *std::ranges::max_element(set.members, {}, &Member::offset);
        last.offset - firstEnd > slack)
        set.doubt = fmt::format(
            "These may be the ranks of different jobs: {} had ended {} before {} began. Remove any "
            "session that an earlier job left.",
            firstToEnd->label, formatDuration(last.offset - firstEnd), last.label);
}

std::string describeMembers(std::span<const Member> members, std::span<const std::size_t> indices) {
    if (indices.size() == 1)
        return members[indices[0]].label;
    std::vector<std::string> parts;
    const auto rankAt = [&](std::size_t place) { return members[indices[place]].rank; };
    for (std::size_t first = 0, last = 0; first < indices.size(); first = ++last) {
        while (rankAt(last) && last + 1 < indices.size() && *rankAt(last + 1) - 1 == rankAt(last))
            ++last;
        parts.push_back(!rankAt(first)  ? members[indices[first]].label
                        : last == first ? std::to_string(*rankAt(first))
                                        : fmt::format("{}-{}", *rankAt(first), *rankAt(last)));
    }
    return (members.front().rank ? "ranks " : "") + joined(parts);
}

} // namespace clscope::model
