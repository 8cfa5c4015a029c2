#include "core/model/session_set.h"

#include "core/base/error.h"
#include "core/base/words.h"
#include "core/model/loader.h"

#include <fmt/core.h>

#include <set>

namespace clscope::model {

std::vector<Member> membersOf(const std::vector<std::string>& files) {
    constexpr Nanoseconds latestOrigin = Nanoseconds{1} << 62;
    std::vector<Member> members;
    std::set<std::filesystem::path> seen;
    std::set<int> ranks;
    for (const std::string& file : files) {
        Loader loader(file);
        loader.step();
        if (!seen.insert(std::filesystem::canonical(file)).second)
            throw Error(fmt::format("{} is given twice", file));
        const session::Recording& recording = loader.model().recording;
        if (recording.rank >= 0)
            ranks.insert(*recording.rank);
        members.push_back(
            {0, file, recording.rank, file, std::clamp<Nanoseconds>(recording.origin, 0, latestOrigin)});
    }
    const bool isJob = !members.empty() && ranks.size() == members.size();
    if (isJob)
        std::ranges::sort(members, {}, &Member::rank);
    const Nanoseconds origin = isJob ? std::ranges::min(members, {}, &Member::offset).offset : 0;
    for (std::size_t index = 0; Member & member : members) {
        if (isJob)
            member = {index++, member.file, member.rank, fmt::format("rank {}", *member.rank),
                      member.offset - origin};
        else
            member = {index++, member.file, std::nullopt, member.label};
    }
    return members;
}

void forEachMember(std::span<const Member> members, TimeRange range,
                   const std::function<void(const Member&, const Model&, TimeRange)>& visit) {
    Nanoseconds end = 0;
    for (const Member& member : members) {
        const Model model = load(member.file);
        end = std::max(end, member.offset + model.end);
        visit(member, model,
              {std::clamp<Nanoseconds>(range.from - member.offset, 0, model.end),
               range.to == never ? never : std::max<Nanoseconds>(range.to - member.offset, 0)});
    }
    if (range.from > end)
        throw Error(fmt::format("the range begins at {}, and the last session ends at {}",
                                formatDuration(range.from), formatDuration(end)));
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
