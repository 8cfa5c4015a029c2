#pragma once

#include "core/model/replay/time_estimates.h"

namespace clscope::model {

/// Puts commands that are over in their queues' lanes, once they have their times or an estimate of them.
class QueueLanes {
public:
    explicit QueueLanes(Model& model) : m_model(model), m_estimates(model) {}

    void add(const EndedCommand& command) { m_waiting.push_back(command); }
    /// Takes those that are ready. An estimate waits for the times of the commands in front of it, unless no
    /// more will come.
    void fill(bool isLast);

private:
    void append(const EndedCommand& ended);

    Model& m_model;
    TimeEstimates m_estimates;
    std::vector<EndedCommand> m_waiting;
    std::vector<EndedCommand> m_ready;
};

} // namespace clscope::model
