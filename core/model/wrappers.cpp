#include "core/model/wrappers.h"

#include "core/model/details.h"
#include "core/model/sites.h"

#include <set>
#include <utility>

namespace clscope::model {
namespace {

/// Calls that say nothing of what a function is for. Python releases an object wherever its last name goes.
bool isIncidental(const Call& call, const Frame& frame) {
    return call.role() == api::Role::Query || call.role() == api::Role::Callback ||
           (call.role() == api::Role::Change && call.signature().has(Meaning::Kernel)) ||
           (call.role() == api::Role::Release && frame.language == session::Language::Python);
}

} // namespace

void Wrappers::noteFirstCall(StackId stack, CallId call) {
    m_isCalled.resize(std::max<std::size_t>(m_isCalled.size(), stack.index() + 1));
    m_isCalled[stack.index()] = 1;
    m_waiting.emplace_back(stack, call);
}

Wrappers::Number Wrappers::lineOf(const Frame& frame) {
    if (const auto known = m_lineNumbers.find(std::tie(frame.line, frame.file)); known != m_lineNumbers.end())
        return known->second;
    const auto number = static_cast<Number>(m_lines.size());
    const Number function =
        m_functionNumbers.try_emplace({frame.file, plainFunctionOf(frame)}, m_functionNumbers.size())
            .first->second;
    m_linesOfFunction.resize(m_functionNumbers.size());
    m_linesOfFunction[function].push_back(number);
    m_lines.push_back({function});
    m_lineNumbers.emplace(std::tuple(frame.line, frame.file), number);
    return number;
}

std::vector<Wrappers::Step> Wrappers::stepsOf(const Stack& stack) {
    constexpr std::size_t mostSteps = 8;
    std::vector<Step> steps;
    std::optional<Number> path;
    for (int i = stack.own; i < std::ssize(stack.frames) && steps.size() < mostSteps; ++i) {
        if (stack.frames[i].line <= 0 || !isUsersOwn(stack.frames[i]))
            continue;
        const Number line = lineOf(stack.frames[i]);
        path = m_pathNumbers.try_emplace({path, line}, m_paths.size()).first->second;
        if (*path == m_paths.size())
            m_paths.push_back({line});
        steps.push_back({i, *path});
    }
    return steps;
}

void Wrappers::learnFrom(const Model& model, const Call& call, const std::vector<Step>& steps) {
    const std::string& kernel = kernelOf(model, call.subject).name;
    // A line that uses several kernels for each caller must not seem to use another for the next.
    const bool countsKernel = !kernel.empty() && call.role() != api::Role::Release &&
                              !std::exchange(m_paths[steps.back().path].endsAStack, true);
    const bool isWork = !isIncidental(call, model[call.stack].frames[steps.front().frame]);
    for (std::size_t i = 0; i < steps.size(); ++i) {
        Path& path = m_paths[steps[i].path];
        if (countsKernel && path.kernel.empty())
            path.kernel = kernel;
        path.hasSeveralKernels |= countsKernel && path.kernel != kernel;

        Line& line = m_lines[path.lastLine];
        if (isWork && std::ranges::count(line.work, call.function) == 0)
            line.work.push_back(call.function);
        if (i + 1 == steps.size())
            break;
        const Number caller = m_paths[steps[i + 1].path].lastLine;
        if (m_lines[caller].function == line.function)
            continue;
        line.hasSeveralCallers |= line.firstCaller.value_or(caller) != caller;
        line.firstCaller = line.firstCaller.value_or(caller);
        if (call.role() == api::Role::Enqueue)
            line.firstEnqueued.try_emplace(caller, kernel, kernel.empty() ? call.subject : ObjectId());
    }
}

Wrappers::Shape Wrappers::shapeOf(const std::vector<Number>& lines) const {
    constexpr int mostLines = 5;
    int working = 0;
    bool isOneJob = true;
    std::set<api::Function> made;
    for (const Number number : lines) {
        const Line& line = m_lines[number];
        working += !line.work.empty();
        for (const api::Function function : line.work)
            isOneJob &= made.insert(function).second;
        const auto subjects = line.firstEnqueued | std::views::values;
        isOneJob &=
            subjects.empty() || std::ranges::adjacent_find(subjects, std::not_equal_to()) != subjects.end();
    }
    return working > mostLines ? Shape::Long
           : isOneJob          ? Shape::OneJob
           : lines.size() == 1 ? Shape::OneLine
                               : Shape::Short;
}

void Wrappers::placeSites(Model& model) {
    const auto learnt = std::erase_if(m_waiting, [&](const std::pair<StackId, CallId>& first) {
        const auto [id, call] = first;
        if (model[id].own < 0)
            return false;
        const std::vector<Step> steps = stepsOf(model[id]);
        if (steps.empty() || model[call].stack != id)
            return true;
        learnFrom(model, model[call], steps);
        // A function that calls a library wraps no call of OpenCL.
        if (model[id].library < 0 && steps.front().frame == model[id].own)
            m_stacks.emplace_back(id, steps);
        return true;
    });
    if (learnt == 0)
        return;

    std::vector<Shape> shapes;
    shapes.reserve(m_linesOfFunction.size());
    for (const std::vector<Number>& lines : m_linesOfFunction)
        shapes.push_back(shapeOf(lines));
    const auto yields = [&](const Path& path, bool isInnermost) {
        const Line& line = m_lines[path.lastLine];
        const Shape shape = shapes[line.function];
        return (path.hasSeveralKernels && shape != Shape::Long) ||
               (line.hasSeveralCallers &&
                (shape == Shape::OneJob || (shape == Shape::OneLine && isInnermost)));
    };
    for (const auto& [id, steps] : m_stacks) {
        std::size_t level = 0;
        while (level + 1 < steps.size() && yields(m_paths[steps[level].path], level == 0))
            ++level;
        // A damaged file may describe one stack twice.
        if (Stack& stack = model.stacks[id];
            stack.own == steps.front().frame && steps[level].frame < std::ssize(stack.frames))
            stack.site = steps[level].frame;
    }
}

} // namespace clscope::model
