#pragma once

#include "core/model/replay/call_replay.h"

namespace clscope::test {

using api::Function;
using session::Word;

/// Feeds calls to a model, as a session would.
struct Script {
    model::Model model;
    model::CallReplay replay{model};

    Script() {
        model.processes.append({});
        for (int i = 0; i < 2; ++i)
            model.threads.append({.process = model::ProcessId(0)});
    }
    void enter(int thread, Function function, const std::vector<Word>& words) {
        ++model.end;
        replay.enter(model::ThreadId(thread), function, {}, words);
    }
    void leave(int thread, Function function, Word result = 0) { leaveWith(thread, function, {0, result}); }
    /// Status, result, whether times will follow, and the outputs.
    void leaveWith(int thread, Function function, const std::vector<Word>& words) {
        ++model.end;
        replay.leave(model::ThreadId(thread), function, {}, words);
    }
    void call(Function function, const std::vector<Word>& words, Word result = 0) {
        enter(0, function, words);
        leave(0, function, result);
    }
};

} // namespace clscope::test
