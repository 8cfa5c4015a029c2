#pragma once

#include "core/record/held_call.h"
#include "core/session/outcome.h"

#include <deque>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

namespace clscope::record {

/// Works out which calls of a skipped part the rest of the session depends on: those that made the objects,
/// references, kernel arguments and mappings that outlast it, and those that ended earlier ones. Its memory
/// is in proportion to those, however long the part is.
class Survivors {
public:
    using Call = std::shared_ptr<HeldCall>;

    void enter(HeldCall& call);
    /// It may swap `call` for one that this makes needless, whose memory can be used again.
    void leave(Call& call, const session::CallOutcome& outcome);
    /// For a call that is in progress: it will be kept, with all that it names.
    void keepWithItsObjects(const Call& call);
    /// Keeps `call` for as long as that object matters.
    void attach(const Call& call, api::ObjectKind kind, session::Word address);
    /// The records of all calls that matter, and of `others`, in no order. Call it once.
    std::vector<const HeldRecord*> gather(std::vector<Call> others);

private:
    struct Address {
        std::weak_ptr<ObjectHistory> latest;
        std::shared_ptr<ObjectHistory> held; ///< While the program has references, or may have.
    };
    using Addresses = std::unordered_map<session::Word, Address>;
    using MappingKey = std::tuple<std::uint32_t, session::Word, session::Word>; ///< Process, memory, pointer.

    Addresses& addressesOf(std::uint32_t process, api::ObjectKind kind);
    std::shared_ptr<ObjectHistory> find(std::uint32_t process, api::ObjectKind kind, session::Word address);
    std::shared_ptr<ObjectHistory> resolve(std::uint32_t process, api::ObjectKind kind,
                                           session::Word address);
    ObjectHistory& create(const Call& call, api::ObjectKind kind, session::Word address);
    void name(HeldCall& call, const CallParameters& parameters);
    void changeReferences(const Call& call, bool retains);
    void change(Call& call, const CallParameters& parameters);
    void enqueue(const Call& call, const CallParameters& parameters, const session::CallOutcome& outcome);

    std::deque<std::array<Addresses, api::objectKindCount>> m_processes;
    std::multimap<MappingKey, std::shared_ptr<ObjectHistory>> m_mappings;
    /// The last few, since commands and callbacks may still be using them, and so may a mistake.
    std::deque<std::shared_ptr<ObjectHistory>> m_released;
    std::vector<std::shared_ptr<ObjectHistory>>
        m_displaced; ///< Earlier objects whose address is another's now.
    std::vector<Call> m_lasting;
    std::map<std::pair<std::uint32_t, std::string>, Call> m_untraced; ///< One call of each such function.
};

} // namespace clscope::record
