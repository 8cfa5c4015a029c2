#include "core/record/launch_tally.h"

#include "core/api/queries.h"
#include "core/session/notes.h"

namespace clscope::record {
namespace {

session::Launched kernelHandle(std::uint32_t process, session::Word address) {
    return {.process = process, .address = address};
}

session::Launched commandBufferHandle(std::uint32_t process, session::Word address) {
    return {.process = process, .address = address, .isCommandBuffer = true};
}

} // namespace

/// One that has not been seen is from before the skip, and stands for itself.
LaunchTally::Launcher& LaunchTally::launcherAt(const session::Launched& handle) {
    const auto [entry, isNew] = m_launchers.try_emplace(handle);
    if (isNew)
        entry->second.inEachRun[handle] = 1;
    return entry->second;
}

void LaunchTally::replace(const session::Launched& handle, Counts inEachRun) {
    Launcher& launcher = m_launchers[handle];
    for (const auto& [launched, times] : launcher.inEachRun)
        if (launcher.runs > 0)
            m_total[launched] += times * launcher.runs;
    launcher = {std::move(inEachRun)};
}

void LaunchTally::enter(const HeldCall& call) {
    const api::Effect& effect = api::signatures[call.entry.header.function].effect;
    if (effect.role != api::Role::Enqueue)
        return;
    if (effect.command == api::CommandKind::Kernel)
        ++launcherAt(kernelHandle(call.process, CallParameters(call).number(api::Meaning::Kernel))).runs;
    else if (effect.command == api::CommandKind::CommandBuffer)
        ++launcherAt(
              commandBufferHandle(call.process, CallParameters(call).number(api::Meaning::CommandBuffer)))
              .runs;
}

void LaunchTally::leave(const HeldCall& call, const session::CallOutcome& outcome) {
    const api::Effect& effect = api::signatures[call.exit.header.function].effect;
    if (outcome.status != 0)
        return;
    if (effect.role == api::Role::Create && effect.kind == api::ObjectKind::CommandBuffer) {
        const session::Word original =
            call.entry.order == 0 ? 0 : CallParameters(call).number(api::Meaning::Original);
        replace(commandBufferHandle(call.process, outcome.result),
                original == 0 ? Counts() : launcherAt(commandBufferHandle(call.process, original)).inEachRun);
    } else if (effect.role == api::Role::Record && effect.command == api::CommandKind::Kernel &&
               call.entry.order != 0) {
        const CallParameters parameters(call);
        Launcher& buffer =
            launcherAt(commandBufferHandle(call.process, parameters.number(api::Meaning::CommandBuffer)));
        for (const auto& [launched, times] :
             launcherAt(kernelHandle(call.process, parameters.number(api::Meaning::Kernel))).inEachRun)
            buffer.inEachRun[launched] += times;
    }
}

void LaunchTally::addFacts(std::uint32_t process, session::Words words) {
    const auto [address, answers] = session::fieldsIn<session::Answers<>>(words);
    if (!answers.items.empty() && answers.items.front().query() == CL_KERNEL_FUNCTION_NAME)
        replace(kernelHandle(process, address), {{{.kernel = api::textIn(answers.items.front().bytes)}, 1}});
}

void LaunchTally::add(const session::SkippedLaunches& inner) {
    for (const auto& [launched, times] : inner.counts)
        launcherAt(launched).runs += times;
}

session::SkippedLaunches LaunchTally::total() {
    for (const auto& [handle, launcher] : m_launchers)
        replace(handle, {});
    session::SkippedLaunches all;
    for (const auto& [launched, times] : m_total)
        all.counts.push_back({launched, times});
    return all;
}

} // namespace clscope::record
