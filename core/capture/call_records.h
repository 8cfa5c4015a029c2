#pragma once

#include "core/capture/invocation.h"
#include "core/capture/thread_log.h"

/// The words of a call's Enter and Return records, as the call table describes its parameters.
namespace clscope::capture {

/// Also gives a command its token.
void putEntry(ThreadLog& log, Invocation& call);
void putReturn(ThreadLog& log, const Invocation& call, bool timed);

/// The array that a parameter points to, as far as it is safe to read.
std::span<const Word> arrayOf(const Invocation& call, std::size_t index);
/// What a call stored in an OutHandles parameter.
std::span<const Word> handlesReturned(const Invocation& call, std::size_t index);
/// A zero-terminated property list, with its zero.
std::span<const Word> propertyList(Word pointer);
/// The strings of a Sources parameter, joined.
std::string joinedSources(const Invocation& call, std::size_t index);

/// Copies the program's memory in a way that can't fault. False when not all of it is there.
bool copyWithoutFault(void* destination, const void* source, std::size_t size);

} // namespace clscope::capture
