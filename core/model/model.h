#pragma once

#include "core/api/untraced.h"
#include "core/model/argument_store.h"
#include "core/model/attachments.h"
#include "core/model/calls.h"
#include "core/model/contents.h"
#include "core/model/kernel_checks.h"
#include "core/model/objects.h"
#include "core/model/observations.h"
#include "core/model/series.h"
#include "core/session/description.h"

#include <memory>
#include <unordered_map>
#include <unordered_set>

namespace clscope::model {

using session::Frame;

struct Stack {
    std::vector<Frame> frames; ///< Innermost first. Live, it is empty until the recorder has resolved it.
    std::string variable;      ///< What an object that is created here is assigned to, if that is known.
    int site = -1;             ///< The line that the user would edit; see siteOf().
    int own = -1;              ///< The innermost frame of the user's own code: the site, or a wrapper's.
    int via = -1;              ///< The frame of the binding or library that `own` called, if there is one.
    int library = -1;          ///< The innermost frame of a library, from `own` inwards.
};

struct Thread {
    ProcessId process;
    std::uint32_t systemId = 0;
    std::string name;
    /// Its calls by depth, so each lane is in time order and without overlap.
    std::vector<Column<CallId>> lanes;
    std::vector<CallId> inProgress; ///< Outermost first.
    std::string
        ownBuild; ///< The kernel that the driver is building for clscope, within the innermost of those.
};

enum class Fate : std::uint8_t {
    Running,   ///< Also when the session stops before the process does.
    Exited,    ///< By exit(), _exit() or returning from main().
    Signalled, ///< See Process::signal.
    Replaced,  ///< By exec().
    Vanished   ///< A child process that ended without running exit handlers, in a way that is not known.
};

struct Process {
    std::uint32_t systemId = 0;
    std::string command;
    Nanoseconds start = 0; ///< When it first used OpenCL.
    Nanoseconds end = never;
    Fate fate = Fate::Running;
    int signal = 0;
    std::optional<int> exitCode; ///< Known where the recorder saw it before its parent did.
    Series resident;
    std::vector<UntracedFunction> untracedFunctions;
    api::UntracedEffects untraced; ///< What those may have done.
};

struct KindTotals {
    std::uint64_t created = 0;
    Series alive; ///< Held or lingering.
    /// Lifetimes packed into lanes without overlap. An object created while all lanes are taken is in none.
    std::vector<Column<ObjectId>> lanes;
    static constexpr std::size_t maxLanes = 48;
};

/// Everything known about a session, as plain columns. Only a Loader writes it, and it has no lock: any
/// number of threads may read it while the loader is not running. Rows are never removed and ids stay valid.
struct Model {
    Model() = default;
    Model(Model&&) = default;
    Model& operator=(Model&&) = default;

    session::Recording recording;
    std::optional<session::Ending> ending; ///< Absent while the recording runs, and in a cut file.
    bool truncated = false;                ///< The file is cut or damaged: this is its good part.
    std::string damage;                    ///< What is wrong with it, and where.
    Nanoseconds end = 0;                   ///< The latest moment known. Live, it advances during a hang too.

    Column<Process, ProcessId> processes;
    Column<Thread, ThreadId> threads;
    Column<Stack, StackId> stacks;

    Column<Call, CallId> calls;
    ArgumentStore arguments;
    std::uint64_t callCount = 0; ///< The program's calls: rows of `calls` that are not callbacks.
    std::array<std::uint64_t, api::functionCount> callsByFunction{};
    std::array<Nanoseconds, api::functionCount> timeByFunction{};
    Nanoseconds blockedTime = 0;        ///< In blocking calls that have returned, over all threads.
    std::vector<CallId> failedCalls;    ///< In order.
    std::vector<CallId> driverMessages; ///< The contextErrorCallback rows.

    Column<Command, CommandId> commands;
    std::uint64_t estimatedCommands = 0;
    std::vector<CommandId> failedCommands; ///< Accepted, and then ended with an error. In order.
    Column<Launch, LaunchId> launches;
    std::unordered_map<CallId, LaunchId> recordedLaunches; ///< Of calls that record one in a command buffer.
    Column<Binding> bindings;
    Column<LaunchId> firstLaunches; ///< For each object up to the last that was a kernel's argument.
    Column<Kernel, KernelId> kernels;

    Column<Object, ObjectId> objects;
    std::array<KindTotals, api::objectKindCount> kinds;
    Series requestedBytes;
    Series touchedBytes;

    // Indexed by Object::details; read them through details.h.
    Column<DeviceDetails> devices;
    Column<ContextDetails> contexts;
    Column<QueueDetails> queues;
    Column<ImageDetails> images;
    Column<ProgramDetails> programs;
    Column<CommandBufferDetails> commandBuffers;
    Column<std::uint64_t> subBufferOffsets;
    std::unordered_set<std::string> sources;
    /// By the hash of a source; read them through program_files.h.
    std::unordered_map<std::uint64_t, std::vector<twin::SourceFile>> programFiles;
    std::unordered_map<ObjectId, std::vector<ProgramFacts>>
        programFacts;                                      ///< Read them through program_facts.h.
    std::unordered_map<ObjectId, std::string> objectNames; ///< Those that the program or the user gave.

    std::vector<StaleUse> staleUses;
    std::vector<ContextMix> contextMixes;
    std::vector<Mapping> mappings;
    std::map<CommandId, std::size_t> unmappings; ///< The row of `mappings` that each unmap ended.
    std::vector<Violation> violations;
    std::unordered_map<CommandId, CheckedLaunch> checkedLaunches;
    std::vector<KernelFault> kernelFaults;
    std::vector<UnwrittenRead> unwrittenReads;
    std::vector<PartAnswer> partAnswers;
    std::vector<LackingExtension> lackingExtensions;
    std::vector<CountedLaunch> countedLaunches;
    std::vector<CapturedLaunch> capturedLaunches;
    Contents contents;
    std::vector<Stall> stalls;   ///< Waits for the recorder.
    std::vector<Stall> readings; ///< The longer of the layer's looks at device times.
    std::vector<Gap> gaps;
    std::vector<Skip> skips; ///< In order.
    std::shared_ptr<const session::LargeBlobs> largeBlobs;
    Attachments attachments; ///< As the file has them.
    /// What the rules find in a trimmed copy only because of what was cut: the whole run had no such finding.
    std::vector<FindingKey> ruledOut;

    const Call& operator[](CallId id) const { return calls[id]; }
    const Command& operator[](CommandId id) const { return commands[id]; }
    const Kernel& operator[](KernelId id) const { return kernels[id]; }
    const Launch& operator[](LaunchId id) const { return launches[id]; }
    const Object& operator[](ObjectId id) const { return objects[id]; }
    const Process& operator[](ProcessId id) const { return processes[id]; }
    const Stack& operator[](StackId id) const { return stacks[id]; }
    const Thread& operator[](ThreadId id) const { return threads[id]; }
    const Version& operator[](VersionId id) const { return contents.versions[id]; }
    const KindTotals& operator[](api::ObjectKind kind) const { return kinds[static_cast<std::size_t>(kind)]; }

    /// Whether the latest records are of a part that is skipped. Live, the recording is paused.
    bool isSkipping() const { return !skips.empty() && !skips.back().to; }

    ProcessId processOf(CallId id) const { return threads[calls[id].thread].process; }
    ProcessId processOf(ObjectId id) const { return processOf(objects[id].createdBy); }

    /// When the call returned; for one that has not, the end of its process or of the session.
    Nanoseconds endOf(CallId id) const {
        const Call& call = calls[id];
        return call.returned ? call.start + call.duration.ns()
                             : std::max(call.start, std::min(end, processes[processOf(id)].end));
    }

    /// How many calls began before that time. A binary search.
    std::size_t callsBefore(Nanoseconds time) const {
        return calls.partitionPoint([time](const Call& call) { return call.start < time; });
    }

    /// The command that an enqueue call made, or none; for a command buffer, the row that ends its run. A
    /// binary search.
    CommandId commandOf(CallId id) const {
        const std::size_t end = commands.partitionPoint([id](const Command& c) { return c.call <= id; });
        return end > 0 && commands[CommandId(end - 1)].call == id ? CommandId(end - 1) : CommandId();
    }
};

} // namespace clscope::model
