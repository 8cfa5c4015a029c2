#include "core/query/host_functions.h"

#include "core/model/sites.h"
#include "core/query/places.h"

#include <utility>

namespace clscope::query {
using namespace model;

namespace {

/// A function as it is reached from the top of a stack. Equal numbers mean the same callers on the same
/// lines.
struct PathStep {
    std::uint32_t number = 0;
    int frame = 0;
};

class FunctionPaths {
public:
    explicit FunctionPaths(const Model& model) : m_model(model), m_paths(model.stacks.size()) {}

    /// From the outermost function down to the user's innermost.
    const std::vector<PathStep>& of(StackId id) {
        std::optional<std::vector<PathStep>>& path = m_paths[id.index()];
        if (path)
            return *path;
        path.emplace();
        const Stack& stack = m_model[id];
        std::uint32_t parent = 0;
        int line = 0;
        for (const int index : programFrames(stack)) {
            const Frame& frame = stack.frames[index];
            // A library's frames around the user's own, such as a decorator's, would crowd those out.
            if (index < stack.own || frame.function.empty() ||
                (!isUsersOwn(frame) && isUsersOwn(stack.frames[stack.own])))
                continue;
            parent = m_numbers
                         .try_emplace({parent, std::exchange(line, frame.line), frame.function},
                                      m_numbers.size() + 1)
                         .first->second;
            path->push_back({parent, index});
        }
        return *path;
    }

private:
    const Model& m_model;
    std::vector<std::optional<std::vector<PathStep>>> m_paths;
    std::map<std::tuple<std::uint32_t, int, std::string_view>, std::uint32_t> m_numbers;
};

std::size_t sharedLength(const std::vector<PathStep>& a, const std::vector<PathStep>& b) {
    return std::ranges::mismatch(a, b, {}, &PathStep::number, &PathStep::number).in1 - a.begin();
}

/// How many outer functions all calls have in common. Those of static constructors and exit handlers, which
/// are outside the function of the middle call, do not count.
std::size_t commonDepth(const Model& model, const Column<CallId>& calls, FunctionPaths& paths) {
    const std::vector<PathStep>* usual = nullptr;
    std::size_t depth = 0;
    StackId last;
    for (std::size_t step = 0; step < calls.size(); ++step) {
        const StackId stack = model[calls[(step + calls.size() / 2) % calls.size()]].stack;
        if (!stack || std::exchange(last, stack) == stack || paths.of(stack).empty())
            continue;
        if (!usual) {
            usual = &paths.of(stack);
            depth = usual->size();
        }
        if (const std::size_t shared = sharedLength(*usual, paths.of(stack)); shared > 0)
            depth = std::min(depth, shared);
        if (depth == 1)
            break;
    }
    return depth;
}

FunctionLevels levelsOf(const Model& model, const Column<CallId>& calls, FunctionPaths& paths) {
    static const std::vector<PathStep> outside;
    const std::size_t top = commonDepth(model, calls, paths);
    FunctionLevels levels(mostFunctionLevels);
    const std::vector<PathStep>* current = &outside;
    for (std::size_t row = 0; row < calls.size(); ++row) {
        const CallId call = calls[row];
        if (!model[call].stack)
            continue;
        const std::vector<PathStep>& path = paths.of(model[call].stack);
        const std::size_t shared = &path == current ? path.size() : sharedLength(path, *current);
        for (std::size_t level = 0; level < levels.size() && top + level < path.size(); ++level) {
            if (top + level < shared)
                levels[level].back().last = call;
            else if (levels[level].size() < mostFunctionVisits)
                levels[level].push_back({call, call, path[top + level].frame});
            else
                levels.resize(level);
        }
        current = &path;
    }
    std::erase_if(levels, [](const std::vector<FunctionVisit>& level) { return level.empty(); });
    return levels;
}

} // namespace

std::vector<FunctionLevels> hostFunctions(const Model& model, const std::stop_token& stop) {
    FunctionPaths paths(model);
    std::vector<FunctionLevels> byThread;
    for (const ThreadId thread : model.threads.ids())
        if (!stop.stop_requested())
            byThread.push_back(levelsOf(model, model[thread].lanes[0], paths));
    return byThread;
}

} // namespace clscope::query
