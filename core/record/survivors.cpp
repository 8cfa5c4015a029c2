#include "core/record/survivors.h"

#include <algorithm>
#include <utility>

namespace clscope::record {

using api::Meaning;
using api::ObjectKind;
using api::Role;
using api::Type;
using session::Word;

/// What a skipped part did to one object or mapping.
struct ObjectHistory {
    bool isEarlier = false; ///< It was made before the skip, so its references are not known.
    bool released = false;
    bool gathered = false;
    std::shared_ptr<ObjectHistory>* hold =
        nullptr; ///< In its address's entry, unless another object has that now.
    std::vector<Survivors::Call> calls;
    std::vector<Survivors::Call> retains;                               ///< That no release has answered.
    std::vector<Survivors::Call> arguments;                             ///< Of a kernel, by index.
    std::map<std::pair<api::Function, Word>, Survivors::Call> settings; ///< The latest of each.
    std::shared_ptr<ObjectHistory> mapping;                             ///< Of the event of a map or unmap.
};

Survivors::Addresses& Survivors::addressesOf(std::uint32_t process, ObjectKind kind) {
    if (process >= m_processes.size())
        m_processes.resize(process + 1);
    return m_processes[process][static_cast<std::size_t>(handleKind(kind))];
}

std::shared_ptr<ObjectHistory> Survivors::find(std::uint32_t process, ObjectKind kind, Word address) {
    const Addresses& addresses = addressesOf(process, kind);
    const auto found = addresses.find(address);
    return found == addresses.end() ? nullptr : found->second.latest.lock();
}

/// An address that has not been seen is an earlier object's. Null for one that is gone and forgotten.
std::shared_ptr<ObjectHistory> Survivors::resolve(std::uint32_t process, ObjectKind kind, Word address) {
    const auto [entry, isNew] = addressesOf(process, kind).try_emplace(address);
    Address& known = entry->second;
    if (isNew)
        known.latest = known.held =
            std::make_shared<ObjectHistory>(ObjectHistory{.isEarlier = true, .hold = &known.held});
    return known.held ? known.held : known.latest.lock();
}

ObjectHistory& Survivors::create(const Call& call, ObjectKind kind, Word address) {
    Address& known = addressesOf(call->process, kind)[address];
    if (const std::shared_ptr<ObjectHistory> previous = known.latest.lock()) {
        previous->hold = nullptr;
        if (previous->isEarlier)
            m_displaced.push_back(previous);
    }
    known.latest = known.held = std::make_shared<ObjectHistory>(
        ObjectHistory{.isEarlier = call->entry.order == 0, .hold = &known.held, .calls = {call}});
    return *known.held;
}

/// Wait lists are left out: each event would keep the one before it, and so all of them.
void Survivors::name(HeldCall& call, const CallParameters& parameters) {
    const auto add = [&](ObjectKind kind, Word address) {
        if (std::shared_ptr<ObjectHistory> history = find(call.process, kind, address))
            call.named.push_back(std::move(history));
    };
    const Role role = parameters.signature.effect.role;
    for (std::size_t i = 0; i < parameters.signature.count; ++i) {
        const api::Parameter& parameter = parameters.signature.declared[i];
        const session::Words list = parameters.numbers(i);
        if (parameter.type == Type::Handle && (i > 0 || role == Role::Create || role == Role::Enqueue)) {
            add(parameter.kind, parameters.number(i));
        } else if (parameter.type == Type::SvmPointer) {
            add(ObjectKind::Svm, parameters.number(i));
        } else if (parameter.type == Type::Handles) {
            for (const Word address : list)
                add(parameter.kind, address);
        } else if ((parameter.type == Type::KernelArgument || parameter.type == Type::ImageDescription) &&
                   !list.empty()) {
            add(ObjectKind::Buffer, list.back());
            add(ObjectKind::Sampler, list.back());
        }
    }
    const Word kernel = parameters.number(Meaning::Kernel) | parameters.number(Meaning::Original);
    if (role != Role::Change && kernel != 0)
        if (const std::shared_ptr<ObjectHistory> history = find(call.process, ObjectKind::Kernel, kernel))
            call.arguments = history->arguments;
}

/// By the time that a release returns, another thread may have got its address for a new object.
void Survivors::enter(HeldCall& call) {
    const api::Effect& effect = api::signatures[call.entry.header.function].effect;
    if (effect.role != Role::Retain && effect.role != Role::Release &&
        effect.command != api::CommandKind::Free)
        return;
    const CallParameters parameters(call);
    if (effect.role != Role::Enqueue)
        call.named = {resolve(call.process, effect.kind,
                              effect.kind == ObjectKind::Svm ? parameters.number(Meaning::Memory)
                                                             : parameters.number(std::size_t{0}))};
    else if (parameters.number(Meaning::Callback) == 0)
        for (const Word address : parameters.numbers(Meaning::Objects))
            call.named.push_back(resolve(call.process, ObjectKind::Svm, address));
    std::erase(call.named, nullptr);
}

void Survivors::changeReferences(const Call& call, bool retains) {
    constexpr std::size_t releasedKept = 64;
    for (const std::shared_ptr<ObjectHistory>& history : std::exchange(call->named, {})) {
        if (retains) {
            history->retains.push_back(call);
        } else if (!history->retains.empty()) {
            history->retains.pop_back();
        } else if (history->isEarlier || !std::exchange(history->released, true)) {
            history->calls.push_back(call);
            if (!history->isEarlier)
                m_released.push_back(history);
        }
        if (history->hold)
            *history->hold = history->released && history->retains.empty() ? nullptr : history;
        if (m_released.size() > releasedKept)
            m_released.pop_front();
    }
}

/// For a call or callback that is about its first parameter.
void Survivors::change(Call& call, const CallParameters& parameters) {
    constexpr Word mostArguments = 1024;
    const api::Signature& signature = parameters.signature;
    const auto function = static_cast<api::Function>(call->entry.header.function);
    if (function == api::Function::untracedExtension)
        m_untraced.try_emplace({call->process, std::string(parameters.bytes(Meaning::Name))}, call);
    if (signature.declared[0].type != Type::Handle || function == api::Function::clFlush)
        return;
    const std::shared_ptr<ObjectHistory> history =
        resolve(call->process, signature.declared[0].kind, parameters.number(std::size_t{0}));
    if (!history)
        return;
    name(*call, parameters);
    std::erase(call->named, history);
    if (const Word index = parameters.number(Meaning::ArgumentIndex);
        signature.setsArgument() && index < mostArguments) {
        history->arguments.resize(std::max<std::size_t>(history->arguments.size(), index + 1));
        history->arguments[index].swap(call);
    } else if (signature.effect.role == Role::Record || signature.declared[0].kind == ObjectKind::Event) {
        history->calls.push_back(call);
    } else {
        history->settings[{function, parameters.number(Meaning::Query)}] = call;
    }
}

void Survivors::enqueue(const Call& call, const CallParameters& parameters,
                        const session::CallOutcome& outcome) {
    const api::CommandKind kind = parameters.signature.effect.command;
    const bool maps = kind == api::CommandKind::Map;
    if (kind == api::CommandKind::Free)
        changeReferences(call, false);
    name(*call, parameters);
    std::shared_ptr<ObjectHistory> mapping;
    if (maps || kind == api::CommandKind::Unmap) {
        const Meaning mapped = maps ? Meaning::Source : Meaning::Memory;
        const Word pointer = maps ? outcome.result : parameters.number(Meaning::MappedPointer);
        const MappingKey key{call->process, parameters.number(mapped), pointer};
        if (maps) {
            mapping = m_mappings.emplace(key, std::make_shared<ObjectHistory>())->second;
        } else if (const auto [first, end] = m_mappings.equal_range(key); first != end) {
            mapping = m_mappings.extract(std::prev(end)).mapped();
        }
        (mapping ? mapping->calls : m_lasting).push_back(call);
    }
    if (outcome.event != 0)
        create(call, ObjectKind::Event, outcome.event).mapping = std::move(mapping);
}

void Survivors::leave(Call& call, const session::CallOutcome& outcome) {
    using enum api::CommandKind;
    const auto function = static_cast<api::Function>(call->exit.header.function);
    const api::Signature& signature = api::signature(function);
    const api::Effect& effect = signature.effect;
    const bool isOld = call->entry.order == 0;
    if (isOld)
        m_lasting.push_back(call);
    if (effect.role == Role::Create) {
        if (!isOld)
            name(*call, CallParameters(*call));
        for (const Word address : outcome.created(signature))
            create(call, effect.kind, address);
    } else if (isOld && outcome.event != 0) {
        create(call, ObjectKind::Event, outcome.event);
    } else if (isOld || (outcome.status != 0 && effect.role != Role::Build)) {
        return;
    } else if (effect.role == Role::Retain || effect.role == Role::Release) {
        changeReferences(call, effect.role == Role::Retain);
    } else if (effect.role == Role::Enqueue) {
        if (outcome.event != 0 || effect.command == Map || effect.command == Unmap || effect.command == Free)
            enqueue(call, CallParameters(*call), outcome);
    } else if (effect.role == Role::Change || effect.role == Role::Build || effect.role == Role::Record ||
               function == api::Function::eventCallback || function == api::Function::buildCallback) {
        change(call, CallParameters(*call));
    }
}

void Survivors::keepWithItsObjects(const Call& call) {
    name(*call, CallParameters(*call));
    m_lasting.push_back(call);
}

void Survivors::attach(const Call& call, ObjectKind kind, Word address) {
    if (const std::shared_ptr<ObjectHistory> history = resolve(call->process, kind, address))
        history->calls.push_back(call);
}

std::vector<const HeldRecord*> Survivors::gather(std::vector<Call> others) {
    std::vector<Call> calls = std::move(others);
    calls.insert(calls.end(), m_lasting.begin(), m_lasting.end());
    for (const auto& [name, call] : m_untraced)
        calls.push_back(call);
    std::vector<std::shared_ptr<ObjectHistory>> histories = m_displaced;
    histories.insert(histories.end(), m_released.begin(), m_released.end());
    for (const auto& [key, mapping] : m_mappings)
        histories.push_back(mapping);
    for (const auto& process : m_processes)
        for (const Addresses& addresses : process)
            for (const auto& [address, known] : addresses)
                histories.push_back(known.held);

    std::vector<const HeldRecord*> records;
    const auto take = [](auto& list) {
        auto last = std::move(list.back());
        list.pop_back();
        return last && !std::exchange(last->gathered, true) ? last.get() : nullptr;
    };
    while (!calls.empty() || !histories.empty()) {
        if (const ObjectHistory* history = histories.empty() ? nullptr : take(histories)) {
            for (const std::vector<Call>* list : {&history->calls, &history->retains, &history->arguments})
                calls.insert(calls.end(), list->begin(), list->end());
            for (const auto& [key, call] : history->settings)
                calls.push_back(call);
            histories.push_back(history->mapping);
        }
        if (const HeldCall* call = calls.empty() ? nullptr : take(calls)) {
            records.insert(records.end(), {&call->entry, &call->exit});
            for (const HeldRecord& fact : call->facts)
                records.push_back(&fact);
            histories.insert(histories.end(), call->named.begin(), call->named.end());
            calls.insert(calls.end(), call->arguments.begin(), call->arguments.end());
        }
    }
    std::erase_if(records, [](const HeldRecord* record) { return record->order == 0; });
    return records;
}

} // namespace clscope::record
