#pragma once

#include "core/api/meanings.h"
#include "core/api/queries.h"
#include "core/session/record.h"

#include <CL/cl_icd.h>

#include <algorithm>
#include <type_traits>
#include <utility>

namespace clscope::capture {

using api::answer;
using api::Function;
using api::listAnswer;
using api::Meaning;
using api::ObjectKind;
using api::Role;
using api::textAnswer;
using api::valueAnswer;
using session::Word;

/// The next layer, or the loader's way to the driver. Calls made here pass no stage, and are not recorded.
extern cl_icd_dispatch driver;

template <typename Value>
Word toWord(Value value) {
    if constexpr (std::is_pointer_v<Value> || std::is_null_pointer_v<Value>)
        return reinterpret_cast<Word>(value);
    else
        return static_cast<Word>(value);
}

template <typename Value>
Value fromWord(Word word) {
    if constexpr (std::is_pointer_v<Value>)
        return reinterpret_cast<Value>(word);
    else
        return static_cast<Value>(word);
}

class Invocation;
struct TrackedCall;

/// What one stage does with calls of one function. It passes each on with Invocation::proceed(), or ends it.
using Handler = void (*)(Invocation&);

/// Where a call goes after the last stage.
struct Target {
    Word address = 0;
    /// Calls `address` with these arguments, and gives what it returns.
    Word (*call)(Word address, const Word* arguments) = nullptr;
};

/// A target that runs `action`, which must outlive it.
template <typename Action>
Target targetFor(Action& action) {
    return {toWord(&action), [](Word address, const Word*) {
                (*fromWord<Action*>(address))();
                return Word{CL_SUCCESS};
            }};
}

/// One call on its way through the stages. Every OpenCL argument fits a word, so all code between the entry
/// point and the driver is written once, against the call table.
class Invocation {
public:
    using Key = api::ParameterKey;

    Invocation(Function called, Word* arguments, const Target& target)
        : function(called), m_signature(api::signature(called)), m_arguments(arguments), m_target(target) {}

    const Function function;
    Word result = 0; ///< The handle or pointer that it returned.
    cl_int status = CL_SUCCESS;
    Word commandToken = 0;
    const void* entryFrame =
        nullptr;                    ///< The end of the entry point's frame, where the program's stack begins.
    bool eventIsOurs = false;       ///< The layer asked for the command's event, and the program did not.
    TrackedCall* tracked = nullptr; ///< For the stages after tracking/.

    const api::Signature& signature() const { return m_signature; }
    const Target& target() const { return m_target; }
    Role role() const { return m_signature.effect.role; }
    bool has(Key key) const { return key.in(m_signature) < m_signature.count; }
    bool succeeded() const { return status == CL_SUCCESS; }
    bool blocks() const { return role() == Role::Wait || number(Meaning::Blocking) != 0; }

    /// Whether a command gives an event, or can be asked for one without changing its outcome.
    bool canHaveEvent() const {
        return has(Meaning::NewEvent) &&
               (m_signature[Meaning::NewEvent].mayBeNull || number(Meaning::NewEvent) != 0);
    }

    /// Zero when the call has no such parameter.
    Word number(Key key) const { return has(key) ? m_arguments[key.in(m_signature)] : 0; }
    template <typename Value>
    Value get(Key key) const {
        return fromWord<Value>(number(key));
    }
    /// What an array, a list of properties or a struct holds, as far as it is safe to read.
    std::string_view bytes(Key key) const;
    api::Sizes numbers(Key key) const { return session::wordsOf(bytes(key)); }
    /// What the driver stored in an OutNumber.
    Word storedNumber(Key key) const;
    /// The handles that a call has created or found.
    api::Sizes handlesReturned() const;
    /// The strings of a program's source, joined.
    std::string source() const;

    /// Puts a value in an argument's place until the end of its scope. It does nothing where the call has no
    /// such parameter.
    class [[nodiscard]] Substitution {
    public:
        template <typename Value>
        Substitution(Invocation& call, Key key, Value value, bool wanted = true)
            : m_place(wanted && call.has(key) ? &call.m_arguments[key.in(call.m_signature)] : nullptr),
              m_given(m_place ? std::exchange(*m_place, toWord(value)) : 0) {}
        Substitution(const Substitution&) = delete;
        Substitution& operator=(const Substitution&) = delete;
        ~Substitution() {
            if (m_place)
                *m_place = m_given;
        }

    private:
        Word* m_place;
        Word m_given;
    };

    /// Passes the call to the next stage that wants it, or to the driver, and sets `result` and `status`. If
    /// that stage throws, the failure is recorded as a gap and the call goes on without it.
    void proceed();
    /// The same, past all stages.
    void callTarget();
    /// Ends the call with this status, in the driver's place.
    void conclude(cl_int code) {
        status = code;
        m_progress = Progress::Answered;
    }

    /// An OpenCL function for the stage's own use, whose calls pass through the later stages.
    template <typename Result = cl_int>
    auto below(Function wanted) const {
        return [stage = m_stage, wanted](auto... values) {
            std::array<Word, api::Signature::maxParameters> words{toWord(values)...};
            Invocation own(wanted, words.data(), firstTargetOf(wanted));
            own.m_stage = stage;
            return fromWord<Result>(own.run());
        };
    }
    /// Takes a call through its stages, and gives what the C function returns.
    Word run() {
        proceed();
        if (const auto given = get<cl_int*>(Meaning::Status))
            *given = status;
        return m_signature.effect.returnsPointer ? result : toWord(status);
    }

    bool asks(cl_uint query) const { return number(Meaning::Query) == query; }
    /// Gives the answer to a clGet...Info call, in the driver's place.
    void answerWith(const void* value, std::size_t size);
    /// For a clGet...Info call about `query` that succeeded, where it stored a Value; otherwise null.
    template <typename Value>
    Value* answered(cl_uint query) const {
        const bool fits = succeeded() && asks(query) && number(Meaning::Room) >= sizeof(Value);
        return fits ? get<Value*>(Meaning::Answer) : nullptr;
    }

private:
    enum class Progress : std::uint8_t { Underway, InTarget, Answered };

    static const Target& firstTargetOf(Function function);
    void recover(const std::exception& failure);

    const api::Signature& m_signature;
    Word* m_arguments;
    const Target& m_target;
    std::uint8_t m_stage = 0; ///< The first that has not seen the call.
    Progress m_progress = Progress::Underway;
};

using Substitution = Invocation::Substitution;

/// Passes clCreateProgramWithSource on with this text in the place of its own.
void proceedWithSource(Invocation& call, const std::string& text);

/// Copies the program's memory in a way that can't fault. False when not all of it is there.
bool copyWithoutFault(void* destination, const void* source, std::size_t size);

} // namespace clscope::capture
