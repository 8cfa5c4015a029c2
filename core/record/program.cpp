#include "core/record/program.h"

#include "core/base/error.h"
#include "core/record/process_status.h"
#include "core/session/shared_memory.h"
#include "core/twin/spawn.h"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <utility>

namespace clscope::record {
namespace {

constexpr int pauseSignal = SIGUSR1, resumeSignal = SIGUSR2;
constexpr Nanoseconds gracePeriod = 1'000'000'000;
constexpr std::array handledSignals{SIGINT,  SIGQUIT, SIGTERM,     SIGHUP,
                                    SIGCHLD, SIGXFSZ, pauseSignal, resumeSignal};

std::atomic<std::atomic<std::uint32_t>*> signalDoorbell;
std::atomic<bool> stopRequested;
std::atomic<int> interruptCount;
std::atomic<int> signalToForward;
std::atomic<int> pauseRequest;
std::array<struct sigaction, handledSignals.size()> previousActions;

void onSignal(int signal, siginfo_t* details, void* /*context*/) {
    if (signal == SIGTERM || signal == SIGHUP)
        stopRequested = true;
    if (signal == pauseSignal || signal == resumeSignal)
        pauseRequest = signal;
    if (signal == SIGINT || signal == SIGQUIT) {
        ++interruptCount;
        if (details->si_code != SI_KERNEL) // A terminal has sent it to the program too.
            signalToForward = signal;
    }
    signalDoorbell.load()->store(1);
}

/// Handlers, unlike ignored signals, are not inherited. What was ignored already, as under nohup, stays so.
void takeSignals() {
    struct sigaction action{};
    action.sa_sigaction = onSignal;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    for (std::size_t i = 0; i < handledSignals.size(); ++i) {
        sigaction(handledSignals[i], nullptr, &previousActions[i]);
        if (previousActions[i].sa_handler != SIG_IGN || handledSignals[i] == SIGCHLD)
            sigaction(handledSignals[i], &action, nullptr);
    }
}

void restoreSignals() {
    for (std::size_t i = 0; i < handledSignals.size(); ++i)
        sigaction(handledSignals[i], &previousActions[i], nullptr);
}

} // namespace

std::optional<bool> takePauseRequest() {
    const int signal = pauseRequest.exchange(0);
    return signal == 0 ? std::nullopt : std::optional(signal == pauseSignal);
}

Program::Program(const std::vector<std::string>& command, const std::vector<std::string>& environment,
                 std::vector<int> descriptors, double timeoutSeconds, std::atomic<std::uint32_t>& doorbell) {
    signalDoorbell = &doorbell;
    takeSignals();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    twin::Spawn spawn({command, environment, std::move(descriptors)});
    m_process = spawn.start();
    if (m_process < 0) {
        const int problem = errno;
        restoreSignals();
        const bool isHere =
            command.front().find('/') == std::string::npos && access(command.front().c_str(), X_OK) == 0;
        throw Error(fmt::format(
            "cannot run {}: {}{}", command.front(), std::strerror(problem),
            isHere ? fmt::format("; for the one in this folder, write ./{}", command.front()) : ""));
    }
    if (timeoutSeconds > 0)
        m_timeoutAt = session::monotonicNow() + static_cast<Nanoseconds>(std::min(timeoutSeconds, 1e9) * 1e9);
}

Program::~Program() {
    if (m_killAt)
        signalAll(SIGKILL); // Whatever ignored the request to stop.
    restoreSignals();
}

bool Program::supervise() {
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
        m_statuses[ended] = status;

    const Nanoseconds now = session::monotonicNow();
    if (const int interrupts = interruptCount; std::exchange(m_interrupts, interrupts) != interrupts)
        m_interruptedAt = now;
    const bool ended = m_statuses.contains(m_process);
    // A program that runs on after Ctrl+C was not ended by it.
    if (ended && m_interrupts > 0 && now - m_interruptedAt < 2 * gracePeriod && !m_killAt)
        m_stopCause = session::StopCause::Interrupt;
    if (const int signal = signalToForward.exchange(0))
        signalAll(signal);
    if (stopRequested)
        stop(session::StopCause::Interrupt);
    else if (m_timeoutAt && now >= *m_timeoutAt)
        stop(session::StopCause::Timeout);
    if (m_killAt && now >= *m_killAt)
        signalAll(SIGKILL);
    return ended;
}

void Program::stop(session::StopCause cause) {
    if (m_killAt)
        return;
    m_stopCause = cause;
    m_killAt = session::monotonicNow() + gracePeriod;
    signalAll(SIGTERM);
}

void Program::signalAll(int signal) const {
    const std::vector<pid_t> processes = descendants();
    for (const pid_t process : processes)
        kill(process, signal);
    if (!m_statuses.contains(m_process) && std::ranges::count(processes, m_process) == 0)
        kill(m_process, signal); // `hidepid` hides it.
}

std::optional<int> Program::statusOf(pid_t process) const {
    const auto found = m_statuses.find(process);
    return found == m_statuses.end() ? std::nullopt : std::optional(found->second);
}

std::vector<pid_t> Program::descendants() const {
    return descendantsOf(getpid());
}

session::Ending Program::ending() const {
    const int status = m_statuses.at(m_process);
    session::Ending ending{.stopCause = m_stopCause};
    if (WIFSIGNALED(status))
        ending.signal = WTERMSIG(status);
    else
        ending.exitCode = WEXITSTATUS(status);
    return ending;
}

} // namespace clscope::record
