#pragma once

#include "core/capture/thread_log.h"

namespace clscope::capture {

struct Violation {
    session::ViolationKind kind{};
    Word command = 0;
    Word argument = 0;
    Word bytesBefore = 0;
    Word bytesAfter = 0;
    bool beyondGuard = false;
    Word offset = 0;
    Word step = 0; ///< The launch's place in a command buffer, from 1.

    void record() const {
        ThreadLog& log = ThreadLog::current();
        for (const Word word : {static_cast<Word>(kind), command, argument, bytesBefore, bytesAfter,
                                Word{beyondGuard}, offset, step})
            log.put(word);
        log.publish(session::Kind::Violation);
    }
};

} // namespace clscope::capture
