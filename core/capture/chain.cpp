#include "core/capture/chain.h"

#include "core/capture/thread_log.h"

namespace clscope::capture {
namespace {

/// From the program towards the driver. A session shows calls as the program made them, so recording is
/// first, but for the source that the user has put in the place of the program's.
constexpr std::array stages{replacingStage,  recordingStage,  limitsStage,       disguiseStage,
                            trackingStage,   sourcesStage,    lastContentsStage, paddingStage,
                            countingStage,   instrumentStage, sanitizerStage,    contentsStage,
                            extensionsStage, trailingStage};

struct Link {
    Handler handler = nullptr; ///< Of the first stage from here on that has one. Null for the driver.
    std::uint8_t following = 0;
};
std::array<std::array<Link, stages.size() + 1>, api::functionCount> chains;

} // namespace

void buildChain() {
    for (std::size_t function = 0; function < api::functionCount; ++function) {
        auto& chain = chains[function];
        for (std::size_t stage = stages.size(); stage-- > 0;) {
            const Handler handler = stages[stage](static_cast<Function>(function));
            chain[stage] = handler ? Link{handler, static_cast<std::uint8_t>(stage + 1)} : chain[stage + 1];
        }
    }
}

bool isOnlyRecorded(Function function) {
    const auto next = std::ranges::find(stages, &recordingStage) - stages.begin() + 1;
    return !chains[static_cast<std::size_t>(function)][next].handler;
}

void Invocation::callTarget() {
    const Substitution ownStatus(*this, Meaning::Status, &status);
    m_progress = Progress::InTarget;
    const Word returned = m_target.call(m_target.address, m_arguments);
    m_progress = Progress::Answered;
    if (m_signature.effect.returnsPointer)
        result = returned;
    else if (!m_signature.effect.returnsNothing)
        status = static_cast<cl_int>(returned);
}

void Invocation::proceed() {
    const Link& link = chains[static_cast<std::size_t>(function)][m_stage];
    if (!link.handler)
        return callTarget();
    const std::uint8_t stage = std::exchange(m_stage, link.following);
    try {
        link.handler(*this);
    } catch (const std::exception& failure) {
        // An exception from inside the driver's call was thrown by the program's callback, so it is passed
        // on.
        if (m_progress == Progress::InTarget)
            throw;
        m_stage = link.following;
        recover(failure);
    }
    m_stage = stage;
}

void Invocation::recover(const std::exception& failure) {
    ThreadLog::reportFailure(failure);
    if (m_progress == Progress::Underway)
        proceed();
}

} // namespace clscope::capture
