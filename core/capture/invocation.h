#pragma once

#include "core/api/opencl.h"
#include "core/api/signature.h"
#include "core/session/record.h"

#include <CL/cl_icd.h>

#include <type_traits>

namespace clscope::capture {

using api::Function;
using session::Word;

/// The next layer, or the loader's way to the driver. The layer's own calls go here, unrecorded.
extern cl_icd_dispatch driver;

template <typename Value>
Word toWord(Value value) {
    if constexpr (std::is_pointer_v<Value>)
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

/// One call on its way to the driver. Every OpenCL argument fits a word, so all code between the entry point
/// and the driver is written once, against the call table, and may change arguments before it proceeds.
struct Invocation {
    using Target = void (*)();

    Function function;
    const api::Signature& signature;
    Word* arguments;
    Target target;
    void (*callTarget)(Invocation&);
    Word result = 0; ///< The handle or pointer that it returned.
    cl_int status = CL_SUCCESS;
    Word commandToken = 0;
    bool eventIsOurs = false; ///< The layer asked for the command's event, and the program did not.

    template <typename Value = Word>
    Value get(std::size_t index) const {
        return index < signature.count ? fromWord<Value>(arguments[index]) : Value{};
    }
    /// By name, which is slower. Zero when the call has no such parameter.
    template <typename Value = Word>
    Value get(std::string_view name) const {
        return get<Value>(signature.find(name));
    }
    template <typename Value>
    void set(std::size_t index, Value value) {
        arguments[index] = toWord(value);
    }

    api::Role role() const { return signature.effect.role; }
    bool succeeded() const { return status == CL_SUCCESS; }
    bool blocks() const { return role() == api::Role::Wait || get(signature.blocking) != 0; }

    /// Calls the driver, and sets `result` and `status`.
    void callDriver() {
        const std::size_t index = signature.outStatus;
        if (index == api::Signature::absent)
            return callTarget(*this);
        const auto given = get<cl_int*>(index);
        set(index, &status);
        callTarget(*this);
        set(index, given);
        if (given)
            *given = status;
    }

    /// Ends the call with this status, in the driver's place.
    void conclude(cl_int code) {
        status = code;
        if (const auto given = get<cl_int*>(signature.outStatus))
            *given = code;
    }

    /// Gives the answer to a clGet...Info call, in the driver's place.
    void answer(const void* value, std::size_t size);
    /// For a clGet...Info call about `query` that succeeded, where it stored a Value; otherwise null.
    template <typename Value>
    Value* answered(cl_uint query) const {
        const bool fits = succeeded() && asks(query) && get(signature.count - 3) >= sizeof(Value);
        return fits ? get<Value*>(signature.count - 2) : nullptr;
    }
    bool asks(cl_uint query) const { return get<cl_uint>(signature.count - 4) == query; }
};

} // namespace clscope::capture
