#include "core/query/places.h"

#include "core/model/sites.h"

namespace clscope::query {
using namespace model;

std::uint32_t SiteLines::number(StackId id) {
    static const Frame nowhere;
    const Stack& stack = m_model[id];
    const Frame& site = stack.site < 0 ? nowhere : stack.frames[stack.site];
    const std::string_view file = site.file.empty() ? site.module : site.file;
    const std::uint64_t position = site.file.empty() ? site.offset : static_cast<std::uint64_t>(site.line);
    return m_lineOfStack[id.index()] =
               m_lines.try_emplace({file, position}, m_lines.size() + 1).first->second;
}

std::vector<int> programFrames(const Stack& stack) {
    std::vector<int> kept;
    for (int index = static_cast<int>(stack.frames.size()) - 1; index >= 0; --index)
        if (index == stack.site ||
            (!isPlumbing(stack.frames[index]) && stack.frames[index].function != "_start"))
            kept.push_back(index);
    return kept;
}

std::string functionNameOf(const Frame& frame) {
    return frame.function.empty() ? frame.module.substr(frame.module.rfind('/') + 1) : plainFunctionOf(frame);
}

std::string describeCall(const Model& model, CallId call) {
    const Frame* site = siteOf(model, call);
    return std::string(model[call].signature().name) + (site ? " at " + placeOf(*site) : "");
}

} // namespace clscope::query
