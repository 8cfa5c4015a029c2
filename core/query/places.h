#pragma once

#include "core/model/model.h"

namespace clscope::query {

/// Numbers the lines that calls come from, so that stacks which lead through the same line count as one site.
class SiteLines {
public:
    explicit SiteLines(const model::Model& model) : m_model(model), m_lineOfStack(model.stacks.size()) {}

    /// From 1; zero for a call without a stack.
    std::uint32_t operator()(model::CallId call) {
        const model::StackId stack = m_model[call].stack;
        if (!stack)
            return 0;
        const std::uint32_t known = m_lineOfStack[stack.index()];
        return known != 0 ? known : number(stack);
    }

private:
    std::uint32_t number(model::StackId stack);

    const model::Model& m_model;
    std::vector<std::uint32_t> m_lineOfStack;
    std::map<std::tuple<std::string_view, std::uint64_t>, std::uint32_t> m_lines;
};

/// The positions in a stack of the frames that tell a user something, the outermost first: without those of
/// the system and of bindings.
std::vector<int> programFrames(const model::Stack& stack);

/// A frame's function without template arguments, or its program or library when the function is not known.
std::string functionNameOf(const model::Frame& frame);

/// "clFinish at main.c:31", or just "clFinish" for a call without a stack.
std::string describeCall(const model::Model& model, model::CallId call);

} // namespace clscope::query
