#pragma once

#include "core/model/replay/argument_resolver.h"
#include "core/model/replay/queue_lanes.h"
#include "core/session/notes.h"

#include <deque>
#include <list>

namespace clscope::model {

/// The commands that are not known to be over: what they keep alive, and their times when those come.
class CommandLedger {
public:
    CommandLedger(Model& model, ObjectLedger& objects) : m_model(model), m_objects(objects), m_lanes(model) {}

    void enter(OpenCall& call, LaunchId launch);
    void leave(const OpenCall& call, const CallOutcome& outcome, ObjectId event);
    /// A CommandEnd record.
    void end(session::Words words);

    /// The program has waited for every command that was put on the queue before that call.
    void finishQueue(ObjectId queue, CallId wait);
    void finishEvent(ObjectId event, Nanoseconds awaitedSince = never);
    /// For when no wait will tell that commands are over. Those with times to come end with them.
    void finishUntimed();
    /// Call it before the model is read. See QueueLanes::fill().
    void fillLanes(bool isLast) { m_lanes.fill(isLast); }

    /// Only in sessions whose records refer to commands that are over.
    /// A `step`, from 1, picks one of a command buffer's commands.
    CommandId byToken(session::Word token, session::Word step = 0) const;
    /// Lets byToken() find a command of a skipped part.
    void nameSkipped(session::Word token, CommandId command) { m_tokens[token] = command; }

private:
    struct Pending {
        CommandId id;
        bool queued = false; ///< Its queue's list still points here.
        Nanoseconds seenOverAt = never;
        Nanoseconds awaitedSince = never; ///< See EndedCommand.
        std::vector<ObjectId> awaited;    ///< Its wait list.
        std::vector<ObjectId> objects;    ///< That it uses, but for its queue, its events and a launch's.
    };
    /// One thread's recent commands, whose tokens count up from `firstToken`.
    struct Window {
        session::Word firstToken = 0;
        std::deque<Pending> commands;
    };

    Window& windowOf(session::Word token);
    Pending* pendingOf(session::Word token);
    void trim(Window& window);
    std::deque<Pending*>* listOf(ObjectId queue);
    template <typename Action>
    void forEachUsed(const Pending& pending, Action action);
    ObjectId enterRecorded(const OpenCall& call);
    template <typename Action>
    void forEachRecorded(CommandId closing, Action action);
    void finish(Pending& pending);
    Pending* unfinishedOf(ObjectId event);
    void finishInQueue(Pending& pending);
    void finishThrough(Pending& pending);
    void leaveSkipped(const OpenCall& call, const CallOutcome& outcome);
    void noteFreeing(const OpenCall& call);
    void noteMapping(const OpenCall& call, const CallOutcome& outcome);
    void place(Command& command, const session::CommandEnd& times, Nanoseconds seenOverAt);

    Model& m_model;
    ObjectLedger& m_objects;
    QueueLanes m_lanes;
    std::vector<ObjectId> m_implied; ///< The events that finished commands have waited for.
    std::unordered_map<session::Word, Window> m_windows;
    std::list<Window> m_interrupted; ///< By a skip, while some of their commands were not over.
    Window* m_lastWindow = nullptr;
    session::Word m_lastThread = 0;
    std::vector<std::deque<Pending*>> m_queues;       ///< By Object::details, in the order of the calls.
    std::map<ObjectId, std::uint64_t> m_clockOffsets; ///< Host time minus device time, by device.
    std::unordered_map<session::Word, CommandId> m_tokens;
    std::multimap<std::pair<ObjectId, std::uint64_t>, std::size_t> m_openMappings;
};

} // namespace clscope::model
