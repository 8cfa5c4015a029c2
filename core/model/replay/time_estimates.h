#pragma once

#include "core/model/model.h"

#include <cstdlib>

namespace clscope::model {

/// A command that is known to be over.
struct EndedCommand {
    CommandId id;
    bool hasWaitList = false;
    Nanoseconds seenOverAt = never;
    Nanoseconds awaitedSince = never; ///< When the host began to wait for just this one, if it did.
};

/// Gives times to the commands that --device-timing left out.
///
/// Each takes as long as the latest measured ones of its kind and size, and starts when it is enqueued and
/// those that it follows are over. The host's clock then corrects that. A *run* of such commands was over
/// when the host saw it so, or when the next measured command began, and is squeezed until it fits. If it
/// held the host or that command up, it lasted until then, and is stretched.
class TimeEstimates {
public:
    explicit TimeEstimates(Model& model) : m_model(model) {}

    /// For commands in the order of their calls. Those of a queue come after all that it was given before.
    void add(std::span<const EndedCommand> commands);

private:
    /// The mean of the latest few values. The first is forgotten at the second, since it is often far the
    /// slowest.
    struct RecentMean {
        double value = 0;
        std::uint32_t count = 0;

        void add(double next);
    };
    /// It follows the median of what it is given, and so is not moved by a rare long delay.
    struct Typical {
        Nanoseconds value = 0;
        std::uint32_t count = 0;

        void add(Nanoseconds next);
    };
    struct Queue {
        Typical untilStart;          ///< On an idle queue, from the return of the enqueue call,
        Typical untilBlockingStart;  ///< or from the entry of a blocking one.
        Typical gap;                 ///< On a busy queue, between two commands.
        Typical wakeUp;              ///< From a command's end to the return of a wait for it.
        Nanoseconds measuredEnd = 0; ///< Of the latest command, if that was measured.
        Nanoseconds end = 0;

        /// A delay that the driver alone can explain.
        Nanoseconds slack() const { return 2 * (wakeUp.value + std::abs(untilStart.value)); }
    };
    /// What is worked out for a command before it is placed.
    struct Plan {
        Nanoseconds ready = 0;
        Nanoseconds duration = -1; ///< Negative unless it is to be estimated.
        Nanoseconds rest = 0;      ///< How long it and the later commands of its run would take.
        Nanoseconds limit = never; ///< When its run was over at the latest.
        Nanoseconds heldUpSince = never;
        double mostScale = 0;   ///< That still lets the later commands of its run end in time,
        double mostStretch = 0; ///< and that leaves them the queue's slack.
    };

    Queue& stateOf(const Command& command);
    /// From the closest likeness to the loosest.
    std::array<std::uint64_t, 3> likenessesOf(CommandId id) const;
    void learn(const EndedCommand& ended);
    Plan plan(const EndedCommand& ended);
    void findLimits(std::span<const EndedCommand> commands);
    void place(const EndedCommand& ended, const Plan& plan);

    Model& m_model;
    std::vector<Queue> m_queues; ///< By Object::details.
    std::unordered_map<std::uint64_t, RecentMean> m_durations;
    std::vector<Plan> m_plans;
};

} // namespace clscope::model
