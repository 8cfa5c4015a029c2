#pragma once

#include "core/capture/trace.h"

#include <utility>

namespace clscope::capture {

/// Turns a call with the C signature `Pointer` into an Invocation and back.
template <typename Pointer>
struct EntryPoint;

template <typename Result, typename... Arguments>
struct EntryPoint<Result (*)(Arguments...)> {
    using Pointer = Result (*)(Arguments...);
    static constexpr std::size_t arity = sizeof...(Arguments);

    static Result enter(Function function, Pointer target, Arguments... values) {
        std::array<Word, arity + 1> words{toWord(values)...};
        Invocation call{function, api::signature(function), words.data(),
                        reinterpret_cast<Invocation::Target>(target), callTarget};
        trace(call);
        if constexpr (std::is_same_v<Result, cl_int>)
            return call.status;
        else if constexpr (!std::is_void_v<Result>)
            return fromWord<Result>(call.result);
    }

    /// The function to hand out in place of the one that `*target` will hold.
    template <Function function, Pointer* target>
    static Result wrapper(Arguments... values) {
        return enter(function, *target, values...);
    }

    template <Function function, Pointer cl_icd_dispatch::* entry>
    static Result dispatchWrapper(Arguments... values) {
        return enter(function, driver.*entry, values...);
    }

private:
    template <std::size_t... index>
    static Result unpack(const Invocation& call, std::index_sequence<index...>) {
        return reinterpret_cast<Pointer>(call.target)(fromWord<Arguments>(call.arguments[index])...);
    }

    static void callTarget(Invocation& call) {
        constexpr auto indices = std::index_sequence_for<Arguments...>();
        if constexpr (std::is_same_v<Result, cl_int>)
            call.status = unpack(call, indices);
        else if constexpr (std::is_void_v<Result>)
            unpack(call, indices);
        else
            call.result = toWord(unpack(call, indices));
    }
};

} // namespace clscope::capture
