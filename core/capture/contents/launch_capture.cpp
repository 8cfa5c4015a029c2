// --capture-launch
#include "core/capture/chain.h"
#include "core/capture/contents/program_facts.h"
#include "core/capture/thread_log.h"
#include "core/capture/tracking/pending_commands.h"

#include <algorithm>

namespace clscope::capture {
namespace {

using session::SnapshotPart;

constexpr Word maxCapturedBytes = 256 << 20;

void recordPart(SnapshotPart part, Word command, Word argument = 0, std::string_view bytes = {},
                std::string_view more = {}) {
    ThreadLog& log = ThreadLog::current();
    log.put(static_cast<Word>(part));
    log.put(command);
    log.put(argument);
    log.putBlob(bytes);
    log.putBlob(more);
    log.publish(session::Kind::Snapshot);
}

struct Kept {
    std::size_t argument;
    const Tracked* root;
    SideCommands::Bytes bytes;
};

void readAll(SideCommands& side, std::vector<Kept>& memory) {
    for (Kept& kept : memory) {
        const Tracked& root = *kept.root;
        kept.bytes = root.kind == ObjectKind::Image
                         ? side.readImage(fromWord<cl_mem>(root.handle))
                         : side.read(root.storage(), root.size, root.hostMayRead());
    }
}

void recordAll(SnapshotPart part, Word command, const std::vector<Kept>& memory) {
    constexpr std::size_t piece = 1 << 20;
    for (const Kept& kept : memory)
        for (std::size_t done = 0; done < kept.bytes->size(); done += piece) {
            ThreadLog::current().putLargeBlob(std::string_view(*kept.bytes).substr(done, piece));
            recordPart(part, command, kept.argument);
        }
}

/// Counts a launch, and says whether it is the one to keep.
bool isLaunchToCapture(const Launch& launch) {
    return launch.kernel->kernel->name == settings.captureKernel.data() &&
           ++shared->capturedKernelLaunches == settings.captureNth;
}

/// Records the files that the kernel's source includes, and its memory before and after the launch.
void planLaunchCapture(SideCommands& side, const Invocation& launch, const Launch& captured) {
    const std::vector<KernelArgument>& arguments = captured.arguments;
    const Word command = side.token();
    const auto before = std::make_shared<std::vector<Kept>>();
    Word total = 0;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const Tracked* root = arguments[i].object ? &arguments[i].object->root() : nullptr;
        if (root && api::isMemory(root->kind) && std::ranges::count(*before, root, &Kept::root) == 0) {
            before->push_back({i, root, nullptr});
            total += root->size;
        }
    }
    if (total > maxCapturedBytes)
        return recordPart(SnapshotPart::Refusal, command, 0,
                          "its memory objects hold " + std::to_string((total >> 20) + 1) +
                              " MiB, and the limit is " + std::to_string(maxCapturedBytes >> 20) + " MiB");
    readAll(side, *before);
    for (const Kept& kept : *before)
        if (kept.bytes->empty())
            return recordPart(SnapshotPart::Refusal, command, 0,
                              "the host may not read the contents of argument " +
                                  std::to_string(kept.argument));

    const auto queue = launch.get<cl_command_queue>(Meaning::Queue);
    const auto device = valueAnswer<cl_device_id>(driver.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
    const std::shared_ptr<const twin::Facts> facts = factsOf(captured, device);
    for (const twin::Header& file : facts->includes)
        recordPart(SnapshotPart::Include, command, 0, file.name, file.text);

    // The inputs of a launch that crashes are the ones worth having, so they are recorded first if they come
    // soon.
    constexpr Nanoseconds patience = 2'000'000'000;
    driver.clFlush(queue);
    const bool early = side.ends(patience);
    if (early)
        recordAll(SnapshotPart::Before, command, *before);
    const auto after = std::make_shared<std::vector<Kept>>(*before);
    side.afterLaunch([&side, after] { readAll(side, *after); });
    side.conclude([=] {
        if (!early)
            recordAll(SnapshotPart::Before, command, *before);
        recordAll(SnapshotPart::After, command, *after);
        recordPart(SnapshotPart::Complete, command);
    });
}

void captureLaunch(Invocation& call) {
    PendingCommand& command = *call.tracked->command;
    SideCommands* side = nullptr;
    for (const Launch& launch : command.work.launches) {
        if (!isLaunchToCapture(launch))
            continue;
        if (launch.step != 0) {
            recordPart(SnapshotPart::Refusal, command.token, launch.step, "it ran inside a command buffer");
            continue;
        }
        side = command.addSideCommands(call);
        if (side)
            planLaunchCapture(*side, call, launch);
    }
    if (side)
        side->proceed(call);
    else
        call.proceed();
}

} // namespace

Handler launchCaptureStage(Function function) {
    const api::Effect& effect = api::signature(function).effect;
    if (settings.captureNth != 0 && effect.role == Role::Build)
        return beginProgramContents;
    const bool launches =
        effect.command == api::CommandKind::Kernel || effect.command == api::CommandKind::CommandBuffer;
    return settings.captureNth != 0 && effect.role == Role::Enqueue && launches ? captureLaunch : nullptr;
}

} // namespace clscope::capture
