#pragma once

#include "core/capture/invocation.h"

/// Watches the target of a non-blocking read or map until the program can know that it is over.
///
/// This only decides where watchpoints go. Whether a touch came too early is the rule's to say, from all that
/// the session shows the program to have known.
namespace clscope::capture {

/// Spans a command, or a call from which the program may learn that commands have ended.
class ResultWatch {
public:
    explicit ResultWatch(Invocation& call);
    ResultWatch(const ResultWatch&) = delete;
    ResultWatch& operator=(const ResultWatch&) = delete;
    ~ResultWatch();

private:
    Invocation& m_call;
    Word m_latestSequence; ///< Of the commands that a clFinish is sure to cover.
};

void forgetResultsKnownIn(const Invocation& callback);
/// For a call that copies from the program's memory at once: a kernel's argument, or a new object's contents.
void checkValuesAreReady(const Invocation& call);

} // namespace clscope::capture
