#include "core/model/lifetimes.h"

#include "core/model/arguments.h"
#include "core/model/details.h"

namespace clscope::model {
namespace {

/// The calls from the object's creation to its destruction.
auto callsDuring(const Model& model, ObjectId object) {
    const Nanoseconds destroyed = model[object].destroyedAt;
    const std::size_t end =
        model.calls.partitionPoint([destroyed](const Call& call) { return call.start <= destroyed; });
    return model.calls.ids() | std::views::take(end) | std::views::drop(model[object].createdBy.index());
}

/// Whether calls name one object, without decoding the same arguments or launch again and again.
class Mentions {
public:
    Mentions(const Model& model, ObjectId object) : m_model(model), m_object(object) {}

    bool byCall(CallId id) {
        const Call& call = m_model[id];
        if (call.subject == m_object)
            return true;
        if (call.role() == api::Role::Retain ||
            (call.role() == api::Role::Release && call.signature().count == 1))
            return false;
        auto& [arguments, answer] = m_lastCalls[static_cast<std::size_t>(call.function)];
        if (arguments != call.arguments) {
            const std::vector<ObjectId> named = Arguments(m_model, id).namedObjects();
            arguments = call.arguments;
            answer = std::ranges::find(named, m_object) != named.end();
        }
        return answer;
    }

    bool byLaunch(LaunchId id) const {
        for (std::uint32_t i = 0; id && i < m_model[id].bindingCount; ++i)
            if (m_model.bindings[m_model[id].firstBinding + i].object == m_object)
                return true;
        return false;
    }

    bool byCommand(CommandId id) { return byLaunch(m_model[id].launch) || byCall(definitionOf(m_model, id)); }

private:
    const Model& m_model;
    ObjectId m_object;
    std::array<std::pair<std::uint32_t, bool>, api::functionCount> m_lastCalls{};
};

} // namespace

Nanoseconds createdAt(const Model& model, ObjectId object) {
    const CallId call = model[object].createdBy;
    return model[object].origin == Origin::Created ? model.endOf(call) : model[call].start;
}

Nanoseconds releasedAt(const Model& model, ObjectId object) {
    const CallId call = model[object].releasedBy;
    return call ? model[call].start : model[object].destroyedAt;
}

State stateAt(const Model& model, ObjectId object, Nanoseconds time) {
    if (time < createdAt(model, object))
        return State::NotCreated;
    if (model[object].destroyedAt != never && time >= model[object].destroyedAt)
        return State::Destroyed;
    return model[object].releasedBy && time >= releasedAt(model, object) ? State::Lingering : State::Held;
}

std::vector<ReferenceChange> referenceHistory(const Model& model, ObjectId object) {
    if (model[object].origin != Origin::Created)
        return {};
    std::vector<CallId> calls;
    for (const CallId id : callsDuring(model, object))
        if (const Call& call = model[id]; call.subject == object)
            if (call.role() == api::Role::Retain || call.role() == api::Role::Release)
                calls.push_back(id);
    if (model[object].releasedBy)
        calls.push_back(model[object].releasedBy);
    for (const StaleUse& use : model.staleUses)
        if (use.object == object && use.releases)
            calls.push_back(use.call);
    std::ranges::sort(calls);
    calls.erase(std::unique(calls.begin(), calls.end()), calls.end());

    std::vector<ReferenceChange> history{{model[object].createdBy, 1}};
    for (const CallId id : calls)
        history.push_back({id, history.back().count + (model[id].role() == api::Role::Retain ? 1 : -1)});
    return history;
}

std::vector<CallId> usesOf(const Model& model, ObjectId object) {
    Mentions mentions(model, object);
    std::vector<CallId> uses;
    std::size_t next = firstCommandOf(model, model[object].createdBy).index();
    for (const CallId id : callsDuring(model, object)) {
        bool used = mentions.byCall(id) ||
                    (model[id].role() == api::Role::Record && mentions.byLaunch(launchOf(model, id)));
        for (; next < model.commands.size() && model[CommandId(next)].call == id; ++next)
            used = used || mentions.byCommand(CommandId(next));
        if (used)
            uses.push_back(id);
    }
    for (const StaleUse& use : model.staleUses)
        if (use.object == object && (uses.empty() || uses.back() < use.call))
            uses.push_back(use.call);
    return uses;
}

Holders holdersAt(const Model& model, ObjectId object, Nanoseconds time) {
    Holders holders;
    const State state = stateAt(model, object, time);
    if (state == State::NotCreated || state == State::Destroyed)
        return holders;
    const api::ObjectKind kind = model[object].kind;
    const bool mayHaveChildren =
        kind != api::ObjectKind::Event && kind != api::ObjectKind::Kernel && kind != api::ObjectKind::Queue;
    if (mayHaveChildren || !model.commandBuffers.empty()) {
        for (const ObjectId id : model.objects.ids()) {
            const std::vector<ObjectId>& kept = model[id].kind == api::ObjectKind::Context
                                                    ? contextOf(model, id).devices
                                                    : commandBufferOf(model, id).kept;
            if (model[id].parent != object && model[id].context != object &&
                std::ranges::count(kept, object) == 0)
                continue;
            if (const State other = stateAt(model, id, time);
                other == State::Held || other == State::Lingering)
                holders.objects.push_back(id);
        }
    }

    Mentions mentions(model, object);
    CommandId latest;
    const std::size_t skipped = firstCommandOf(model, model[object].createdBy).index();
    for (const CommandId id : model.commands.ids() | std::views::drop(skipped)) {
        const Command& command = model[id];
        if (model[command.call].start > time)
            break;
        const bool uses = kind == api::ObjectKind::Event ? command.event == object : mentions.byCommand(id);
        if (!command.accepted || !uses)
            continue;
        latest = id;
        if (command.hasTimes() ? command.end() > time : !command.finished)
            holders.commands.push_back(id);
    }
    // The device may be done with it already, but the host has not seen that yet.
    if (state == State::Lingering && holders.objects.empty() && holders.commands.empty() && latest)
        holders.commands.push_back(latest);
    return holders;
}

} // namespace clscope::model
