#pragma once

#include "core/model/replay/command_ledger.h"
#include "core/model/replay/kernel_ledger.h"

namespace clscope::model {

/// Applies calls to the model in the order of the session.
///
/// A driver hands an address out again the moment that it is free, to any thread. So a release counts at its
/// entry and a creation at its return: between those two the address can be nobody's.
class CallReplay {
public:
    explicit CallReplay(Model& model) : m_model(model) {}

    void enter(ThreadId thread, api::Function function, StackId stack, session::Words words);
    void leave(ThreadId thread, api::Function function, StackId stack, session::Words words);
    /// The commands and waits that follow are not in the session, up to the end of the skip.
    void beginSkip();
    /// Makes the arguments of calls in progress readable.
    void storeOpenCalls();
    /// The session is over. A command whose call never returned may have run.
    void finish();

    ObjectLedger& objects() { return m_objects; }
    KernelLedger& kernels() { return m_kernels; }
    CommandLedger& commands() { return m_commands; }

private:
    bool hasContents() const {
        return m_model.recording.contents || !m_model.recording.captureLaunch.empty();
    }
    void applyEntry(OpenCall& call);
    void applyReturn(OpenCall& call, const CallOutcome& outcome);
    void create(OpenCall& call, std::uint64_t address);
    void repeatEarlyReferences(const OpenCall& link, ObjectId early, ObjectId program);
    void applyChange(const OpenCall& call);
    void applyQuery(const OpenCall& call, const CallOutcome& outcome);
    void addBuild(const OpenCall& call, ObjectId program);
    ObjectId subjectOf(const OpenCall& call) const;

    Model& m_model;
    ObjectLedger m_objects{m_model};
    ArgumentResolver m_resolver{m_model, m_objects};
    KernelLedger m_kernels{m_model, m_resolver};
    CommandLedger m_commands{m_model, m_objects};
    std::vector<std::vector<OpenCall>>
        m_open; ///< By thread and depth. Entries are reused, with their memory.
    std::vector<ObjectId> m_made;
    std::size_t m_touchedBySkips = 0; ///< How many objects there were when the last skip began.
};

} // namespace clscope::model
