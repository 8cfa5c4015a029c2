#pragma once

#include "core/model/model.h"

#include <map>

namespace clscope::model {

/// Moves each stack's site out of the user's own wrappers, to the line that called them.
///
/// No name is looked at. A line of a short function is a wrapper's if its callers give it different kernels,
/// or if it has several callers and its function does one job for them. The work is for each distinct stack,
/// whose first call stands for the others.
class Wrappers {
public:
    void noteCall(StackId stack, CallId call) {
        if (stack && (stack.index() >= m_isCalled.size() || !m_isCalled[stack.index()])) [[unlikely]]
            noteFirstCall(stack, call);
    }
    /// Decides for all stacks again, if there are new ones. So a site can move while a session grows.
    void placeSites(Model& model);

private:
    using Number = std::uint32_t;
    /// A kernel's name, or else an object.
    using Subject = std::pair<std::string, ObjectId>;

    /// One of the user's lines, with what all stacks through it say.
    struct Line {
        Number function = 0;
        std::vector<api::Function> work; ///< The calls that are made there or below, but for incidental ones.
        std::optional<Number> firstCaller;
        bool hasSeveralCallers = false;
        std::map<Number, Subject> firstEnqueued; ///< By the caller's line.
    };
    /// The user's lines that some stacks begin with, from the innermost outwards.
    struct Path {
        Number lastLine = 0;
        std::string kernel;      ///< The first that was used through it.
        bool endsAStack = false; ///< Of a call about a kernel.
        bool hasSeveralKernels = false;
    };
    struct Step {
        int frame = 0;
        Number path = 0;
    };
    /// What the lines of a function do together.
    enum class Shape : std::uint8_t {
        Long,
        Short,
        OneLine, ///< But it enqueues the same for every caller.
        OneJob   ///< No two lines make the same call, and its callers choose what it enqueues.
    };

    void noteFirstCall(StackId stack, CallId call);
    Number lineOf(const Frame& frame);
    std::vector<Step> stepsOf(const Stack& stack);
    void learnFrom(const Model& model, const Call& call, const std::vector<Step>& steps);
    Shape shapeOf(const std::vector<Number>& lines) const;

    std::vector<std::uint8_t> m_isCalled;              ///< By stack.
    std::vector<std::pair<StackId, CallId>> m_waiting; ///< Live, a stack's frames come after its first call.
    std::vector<std::pair<StackId, std::vector<Step>>> m_stacks;
    std::vector<Line> m_lines;
    std::vector<Path> m_paths;
    std::vector<std::vector<Number>> m_linesOfFunction;
    std::map<std::tuple<int, std::string>, Number, std::less<>> m_lineNumbers;
    std::map<std::pair<std::string, std::string>, Number> m_functionNumbers;
    std::map<std::pair<std::optional<Number>, Number>, Number> m_pathNumbers; ///< By its start and last line.
};

} // namespace clscope::model
