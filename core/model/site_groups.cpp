#include "core/model/site_groups.h"

#include "core/model/sites.h"

#include <set>

namespace clscope::model {
namespace {

constexpr std::size_t maxCallers = 6;

/// A line of source, or an address where there is no line.
using Place = std::tuple<std::string_view, std::uint64_t>;
using Path = std::vector<std::uint32_t>;

Place lineOf(const Frame& frame) {
    if (frame.language == session::Language::Label)
        return {frame.function, 0};
    return frame.file.empty() ? Place{frame.module, frame.offset} : Place{frame.file, frame.line};
}

/// The site and the user's own frames above it. A library that is itself the site has no callers worth
/// telling.
std::vector<int> ownFramesOf(const Stack& stack) {
    std::vector<int> frames{stack.own};
    for (int i = stack.own + 1; i < std::ssize(stack.frames) && frames.size() <= maxCallers; ++i)
        if (isUsersOwn(stack.frames[i]))
            frames.push_back(i);
    return frames;
}

} // namespace

SiteGroups::SiteGroups(const Model& model)
    : m_model(model), m_groups(model.stacks.size()), m_callers(model.stacks.size(), -1) {
    std::map<Place, std::uint32_t> places;
    const auto numberOf = [&](const Frame& frame) {
        return places.try_emplace(lineOf(frame), places.size()).first->second;
    };
    using Function = std::tuple<std::uint32_t, std::string_view, std::string_view>; // The site comes first.
    std::map<Function, std::set<std::uint32_t>> linesOfFunction;
    std::vector<std::vector<int>> frames(model.stacks.size());
    for (const StackId id : model.stacks.ids()) {
        const Stack& stack = model[id];
        if (stack.site < 0)
            continue;
        const std::uint32_t site = numberOf(stack.frames[stack.own]);
        for (const int i : (frames[id.index()] = ownFramesOf(stack)) | std::views::drop(1))
            linesOfFunction[{site, stack.frames[i].file, stack.frames[i].function}].insert(
                numberOf(stack.frames[i]));
    }

    std::map<Path, std::uint32_t> groups;
    std::map<Path, std::uint32_t> groupsBelow; // How many groups start with each path.
    std::vector<Path> paths(model.stacks.size());
    for (const StackId id : model.stacks.ids()) {
        Path& path = paths[id.index()];
        for (const int i : frames[id.index()]) {
            const Frame& frame = model[id].frames[i];
            path.push_back(numberOf(frame));
            if (path.size() > 1 && linesOfFunction[{path.front(), frame.file, frame.function}].size() > 1)
                break;
        }
        // In a live session a stack can be used before its frames have been resolved.
        if (path.empty()) {
            m_groups[id.index()] = ++m_count;
            continue;
        }
        const auto [group, isNew] = groups.try_emplace(path, m_count + 1);
        m_count += isNew;
        m_groups[id.index()] = group->second;
        for (auto end = path.begin() + 1; isNew && end <= path.end(); ++end)
            ++groupsBelow[{path.begin(), end}];
    }

    for (const StackId id : model.stacks.ids()) {
        const Path& path = paths[id.index()];
        std::size_t length = 1;
        while (length < path.size() && groupsBelow[{path.begin(), path.begin() + std::ptrdiff_t(length)}] > 1)
            ++length;
        if (length > 1 && frames[id.index()][length - 1] > model[id].site)
            m_callers[id.index()] = frames[id.index()][length - 1];
    }
}

} // namespace clscope::model
