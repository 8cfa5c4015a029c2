#include "core/debug/replay.h"

#include "core/base/error.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

// One twin for every question would be too slow, so there are two. The scout has probes on its global stores
// and at most one expression. The byte that is sought is an argument, so only a new expression needs a build.
//
// The tracing twin runs one work-item, its group if the kernel has barriers or local memory, or else the
// launch. It is given its ids as arguments, and logs each assignment, access, condition and call. The host
// rebuilds the variables from that log.
//
// A long life is read in windows of 4 MiB. Before its window, the twin keeps only the latest record of each
// statement, and of each element of a private array. That is all that the variables need, so any step costs
// one run and no more memory.
//
// Answers about a kernel whose runs differ must come from one run. That traces every work-item, if there are
// at most 131,072 and their logs fit in 64 MiB.

namespace clscope::debug {
namespace {

constexpr double leastPatience = 10; // Seconds

/// A driver may compile a kernel as it is first launched, and a twin is both slower and larger.
double secondsFor(const ReplayDevice::Build& build, double kernelSeconds) {
    constexpr double slowdown = 3;
    return build.twin.added.empty() ? kernelSeconds : slowdown * std::max(kernelSeconds, leastPatience);
}

} // namespace

Replay::Replay(std::shared_ptr<const KeptLaunch> launch, std::shared_ptr<ReplayDevice> device,
               KernelSource source, Kind kind, double seconds)
    : m_launch(std::move(launch)), m_device(std::move(device)),
      m_source(std::make_shared<KernelSource>(std::move(source))), m_kind(kind),
      m_seconds(seconds > 0 ? seconds
                            : std::max(leastPatience, 20e-9 * static_cast<double>(m_launch->duration))),
      m_loaded(m_launch, m_device), m_grid(m_launch->grid) {
    if (m_kind != Kind::AsRecorded)
        m_loaded.expect({});
}

std::vector<twin::Expanded> Replay::expanded(std::optional<std::size_t> unit, std::uint32_t line,
                                             const std::string& expression) {
    std::vector<twin::Expanded> units;
    for (twin::Source source : m_source->units) {
        if (unit == units.size()) {
            source.expression = expression;
            source.expressionLine = line;
        }
        units.push_back(m_device->expand(std::move(source)));
        m_source->label(units.size() - 1, units.back());
    }
    return units;
}

Replay::Build Replay::buildFor(twin::Purpose purpose, std::vector<twin::Expanded> units) {
    Build build = m_device->twinFor({.units = std::move(units),
                                     .kernel = m_launch->kernel,
                                     .purpose = purpose,
                                     .groupLimit = m_launch->grid.local.value_or(Triple()),
                                     .endsLoops = m_endsLoops,
                                     .inDouble = m_kind == Kind::InDouble});
    if (build->twin.parameters.size() != m_launch->arguments.size())
        throw Error(fmt::format("the kernel has {}, and the launch had {}",
                                counted(build->twin.parameters.size(), "parameter"),
                                counted(m_launch->arguments.size(), "argument")));
    return build;
}

const Replay::Build& Replay::scoutTwin() {
    return m_scout = m_scout ? m_scout : buildFor(twin::Purpose::Scout, expanded());
}

const Replay::Build& Replay::traceTwin() {
    return m_trace = m_trace ? m_trace : buildFor(twin::Purpose::Trace, expanded());
}

const twin::Twin& Replay::twin() {
    return traceTwin()->twin;
}

std::string Replay::textWithHeaders(std::size_t unit) {
    const std::string whole = expanded().at(unit).withIncludes;
    return whole.empty() ? m_source->units[unit].text : whole;
}

std::pair<std::string, std::string> replacementFor(const KernelSource& recorded, Replay& edited) {
    std::set<std::size_t> units;
    bool hasHeader = false;
    for (const Document& now : edited.source().documents) {
        if (now.text != recorded.document(now.name).text) {
            units.insert(now.unit);
            hasHeader |= now.isHeader;
        }
    }
    if (units.size() != 1)
        throw Error(units.empty() ? "nothing has been edited"
                                  : "only one part of a linked program can be replaced at a time");
    const std::size_t unit = *units.begin();
    std::string old = recorded.units[unit].text,
                fresh = hasHeader ? edited.textWithHeaders(unit) : edited.source().units[unit].text;
    // What follows the last function may differ from run to run. PyOpenCL puts a random name there.
    for (; old.size() > 1 && old.back() != '}' && fresh.size() > 1 && fresh.ends_with(old.back());
         old.pop_back())
        fresh.pop_back();
    return {old, fresh};
}

void Replay::prepare() {
    if (m_isPrepared)
        return;
    if (m_kind == Kind::Edited) {
        // A twin goes first, since it survives an edit that runs out of bounds.
        twin::Orders orders;
        scout(*scoutTwin(), orders, LoadedLaunch::Comparison::None);
        m_outputs = m_loaded.outputs();
        m_loaded.expect(*m_outputs);
    } else if (!m_launch->hasEnded) {
        findEndlessLoops();
    }
    m_isPrepared = true;
}

lab::protocol::WorkSize Replay::wholeSize(bool withOffset) const {
    const auto sizes = [this](const Triple& all) {
        return std::vector(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(m_grid.dimensions));
    };
    lab::protocol::WorkSize size{sizes(m_grid.global)};
    if (m_grid.local)
        size.local = sizes(*m_grid.local);
    if (withOffset)
        size.offset = sizes(m_grid.offset);
    return size;
}

LoadedLaunch::Outcome Replay::run(ReplayDevice::Build& build, twin::Orders orders, std::uint64_t words,
                                  const lab::protocol::WorkSize& size, LoadedLaunch::Comparison comparison) {
    orders.rounds = m_rounds;
    const lab::protocol::BufferId log = m_device->log(words * sizeof(std::uint64_t));
    m_device->worker().call(lab::protocol::Transfer{log, true},
                            {reinterpret_cast<const char*>(&orders), sizeof orders});
    return m_loaded.run(build, size, comparison, secondsFor(build, m_seconds));
}

std::string Replay::fetch(std::uint64_t word, std::uint64_t bytes) {
    const lab::protocol::BufferId log = m_device->log();
    lab::Worker& worker = m_device->worker();
    worker.call(lab::protocol::Transfer{log, false, word * sizeof(std::uint64_t), bytes});
    return worker.takePayload();
}

/// Whether the kernel itself gives the recorded output again. One that crashes does not.
bool Replay::kernelAgrees() {
    try {
        if (!m_kernelAgrees)
            m_kernelAgrees = m_loaded
                                 .run(*buildFor(twin::Purpose::Plain, expanded()), wholeSize(true),
                                      LoadedLaunch::Comparison::OfWhole, m_seconds)
                                 .verdict == Verdict::Identical;
    } catch (const lab::Failure&) {
        m_kernelAgrees = false;
    }
    return *m_kernelAgrees;
}

std::string Replay::doubt() {
    const twin::Behaviour behaviour = (m_scout ? m_scout : traceTwin())->twin.behaviour;
    if (m_hasRace)
        return " The kernel has a race, so its runs may differ.";
    if (behaviour.dependsOnOrder || behaviour.polls)
        return " Its result can depend on the order of its work-items, so its runs may differ.";
    return behaviour.usesVariables ? " The session does not hold the program's variables, so the replay "
                                     "starts without their values."
                                   : "";
}

std::string Replay::describe(Verdict verdict) {
    const bool isElsewhere = device().name != m_launch->device;
    const std::string doubt = this->doubt();
    const std::string place = isElsewhere ? fmt::format("Replayed on {}. ", device().name) : "";
    if (m_kind == Kind::InDouble)
        return place + "This is the kernel in double precision.";
    if (m_kind == Kind::Edited)
        return place + (verdict == Verdict::Differs
                            ? "This is the edited kernel, whose runs differ from each other."
                            : "This is the edited kernel, on the recorded inputs.");
    if (verdict == Verdict::Identical)
        return place + "The replay is identical to the recorded output." + doubt;
    if (verdict == Verdict::Unknown)
        return place + (m_launch->hasEnded ? "The launch's output was not kept" : "The launch never ended") +
               ", so the replay can't be checked." + doubt;
    if (verdict == Verdict::Rounded)
        return place +
               "The replay differs from the recorded output by no more than rounding: 1e-5 of the largest "
               "value." +
               doubt;
    const std::string cause =
        isElsewhere || !doubt.empty() ? doubt
        : kernelAgrees() ? " The kernel itself gives that output again. It may go out of bounds or read what "
                           "nothing has written, or the compiler may have rounded the replay differently."
                         : " So does the kernel itself, from the same inputs. It may have a race, "
                           "or read what nothing has written.";
    return place + "The replay differs from the recorded output." + cause;
}

} // namespace clscope::debug
