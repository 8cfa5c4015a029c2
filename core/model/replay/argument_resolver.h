#pragma once

#include "core/model/arguments.h"
#include "core/model/replay/object_ledger.h"
#include "core/session/outcome.h"

namespace clscope::model {

/// A call between its entry and its return.
struct OpenCall {
    CallId id;
    ProcessId process;
    Arguments arguments;
    std::uint64_t commandToken = 0;
    CommandId command;
    ObjectId firstWithContext;
    bool mixesContexts = false;
    bool stored = false; ///< Its arguments so far are in the model.
    std::string source;
    ObjectId subject;
    bool blocking = false;

    // An OpenCall is used again by its thread's next call, which in a loop is often the same one.
    bool repeated = false;
    LaunchId launch;
    std::vector<session::Word> commandWords; ///< Of a command's entry, unless it made a mistake.
    std::uint64_t lifetimesVersion = 0;
    std::optional<std::uint32_t> plainReturn; ///< Its stored arguments, if it returned nothing but success.
};

using session::CallOutcome;

/// Turns the layer's words, which hold addresses, into Arguments, which hold objects. It is the one place
/// that sees every use of a handle, so it also notes stale uses and mixed contexts.
class ArgumentResolver {
public:
    ArgumentResolver(Model& model, ObjectLedger& objects) : m_model(model), m_objects(objects) {}

    void enter(OpenCall& call, const api::Signature& signature, session::Words words);
    /// Takes the place of enter() for a command like the previous call, when no object has come or gone
    /// since.
    bool repeat(OpenCall& call, const api::Signature& signature, session::Words words);
    /// `made` is the event or the handles that the call returned.
    void leave(OpenCall& call, const CallOutcome& outcome, std::span<const ObjectId> made);
    void store(OpenCall& call) {
        m_model.calls[call.id].arguments = m_model.arguments.add(call.arguments.m_words);
        call.stored = true;
    }

    /// `use` says where in the call the object was.
    void noteUse(OpenCall& call, StaleUse use) {
        const Object& object = m_model[use.object];
        if (object.releasedBy || object.destroyedAt != never) [[unlikely]]
            noteStale(call, use);
        if (object.destroyedAt == never && (object.context || object.kind == api::ObjectKind::Context))
            noteContext(call, use.object);
    }

private:
    void enterArgument(OpenCall& call, session::Words words);
    void putContents(OpenCall& call, std::size_t index, std::string_view blob);
    session::Word use(OpenCall& call, std::size_t index, ObjectId object);
    session::Word useAddress(OpenCall& call, std::size_t index, session::Word address);
    ObjectId kernelArgumentObject(const OpenCall& call, std::string_view value);
    void noteStale(const OpenCall& call, StaleUse use);
    void noteContext(OpenCall& call, ObjectId object);

    Model& m_model;
    ObjectLedger& m_objects;
};

} // namespace clscope::model
