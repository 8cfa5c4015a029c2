// --contents: measures what a command may write, after it, and what a launch reads, before it. An input that
// has not changed since it was last measured as that type is not measured again.
#include "core/api/pixel_types.h"
#include "core/capture/chain.h"
#include "core/capture/command_list.h"
#include "core/capture/contents/keeper.h"
#include "core/capture/contents/meter.h"
#include "core/capture/contents/program_facts.h"
#include "core/capture/process_state.h"
#include "core/capture/thread_log.h"
#include "core/capture/tracking/pending_commands.h"
#include "core/capture/tracking/registry.h"

#include <bit>

namespace clscope::capture {
namespace {

using api::CommandKind;
using session::ContentsRecord;

/// One measurement, from its enqueuing to its record.
struct Version {
    ContentsRecord record;
    Reading reading;
    HeldPointer held = std::make_shared<HeldBytes>();
    SharedEvent writer; ///< The command that it follows.
    cl_command_queue queue = nullptr;
    std::atomic<bool> disturbed = false;
    std::string_view whyUnknown;
};

/// Kept with a memory object, and guarded by the registry's mutex.
struct ObjectContents {
    Word generation = 1;               ///< Of a root: counts the commands that may write it or a part of it.
    std::weak_ptr<Version> unfinished; ///< Of a root: the latest measurement of an output.
    Word measuredAt = 0;               ///< The root's generation.
    ValueLayout layout;
    std::weak_ptr<HeldBytes> held;
    Word nans = 0;
    Word infinities = 0;
    bool sampled = false;
};

struct ProcessContents {
    /// User events that are not set yet, and whatever else can hold a command up for as long as the program
    /// likes.
    std::atomic<int> gates = 0;
    std::atomic<bool> sawNan = false;
};

ObjectContents& contentsOf(Tracked& object) {
    if (!object.contents)
        object.contents = std::make_shared<ObjectContents>();
    return *static_cast<ObjectContents*>(object.contents.get());
}

/// A memory object's part in a command.
struct Use {
    TrackedPointer object;
    std::optional<ValueLayout> layout; ///< From the kernel's parameter.
    Word argument = 0;
    Word firstStep = 0;
    Word lastStep = 0; ///< The last launch that may write it.
    bool writes = false;
    bool isInput = false;
    std::optional<api::Region> part;
};

/// What a transfer writes, if that is a part which the kernel can be pointed at.
std::optional<api::Region> partWritten(const Invocation& call, const Tracked& object) {
    if (!call.has(Meaning::Target) || !call.has(Meaning::Size) || object.kind == ObjectKind::Image)
        return std::nullopt;
    api::Region region = api::regionOf(call, api::targetEnd, [](Meaning) { return api::ImageShape(); });
    region.offset += call.number(Meaning::Target) - object.handle;
    const bool isPart = region.contiguous() && region.offset % 8 == 0 && region.bytes() < object.size &&
                        region.end() <= object.size;
    return isPart ? std::optional(region) : std::nullopt;
}

class CommandContents {
public:
    CommandContents(const Invocation& call, PendingCommand& command, SideCommands& side)
        : m_command(command), m_side(side),
          m_device(valueAnswer<cl_device_id>(driver.clGetCommandQueueInfo, command.queue, CL_QUEUE_DEVICE)) {
        for (const Launch& launch : command.work.launches) {
            const KernelLayouts layouts = layoutsOf(launch, m_device);
            if (layouts.isFirstLaunch)
                m_priority = Priority::FirstLaunch;
            for (Word i = 0; i < launch.arguments.size(); ++i)
                if (Use* use = useOf(launch.arguments[i].object)) {
                    if (!use->isInput)
                        *use = {.object = use->object,
                                .layout = layouts.arguments[i],
                                .argument = i + 1,
                                .firstStep = launch.step,
                                .lastStep = launch.step,
                                .writes = false,
                                .isInput = true};
                    if (launch.arguments[i].writable)
                        *use = {.object = use->object,
                                .layout = use->layout,
                                .argument = i + 1,
                                .firstStep = use->firstStep,
                                .lastStep = launch.step,
                                .writes = true,
                                .isInput = true};
                }
        }
        for (const TrackedPointer& target : command.work.transferTargets)
            if (Use* use = useOf(target)) {
                use->writes = true;
                use->part = partWritten(call, *target);
            }
    }

    void measureInputs(const Invocation& call) {
        for (Use& use : m_uses) {
            if (use.object->kind == ObjectKind::Image)
                use.layout = layoutOfImage(fromWord<cl_mem>(use.object->handle));
            std::unique_lock lock(registry().mutex);
            ObjectContents &own = contentsOf(*use.object), &root = contentsOf(use.object->root());
            if (!use.layout || !use.layout->scalar)
                use.layout = own.layout;
            const bool isKnown = own.measuredAt == root.generation && own.layout == use.layout &&
                                 !(use.object->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) &&
                                 m_priority == Priority::Ordinary;
            // New memory holds nothing of interest, unless it could be taken for NaN or the lab may need it.
            const bool isBlank = root.generation == 1 && use.writes && settings.contentsBudget == 0 &&
                                 !(use.object->flags & api::hostMemoryFlags) &&
                                 !(use.layout->scalar && api::isFloating(*use.layout->scalar));
            const std::shared_ptr<Version> earlier = root.unfinished.lock();
            if (use.isInput && isKnown)
                m_heldInputs.push_back(own.held.lock());
            lock.unlock();
            if (use.writes && earlier && (earlier->queue != m_command.queue || !m_command.inOrder))
                stayBehind(*earlier, call);
            if (use.isInput && !isKnown && !isBlank)
                m_heldInputs.push_back(measure(use, true).held);
        }
    }

    void measureOutputs(const SharedEvent& command) {
        for (const Use& use : m_uses)
            if (use.writes)
                measure(use, false).writer = command;
        const std::lock_guard lock(registry().mutex);
        for (const auto& [use, version] : m_versions) {
            ObjectContents &own = contentsOf(*use->object), &root = contentsOf(use->object->root());
            if (!(version->record.flags & ContentsRecord::IsInput)) {
                ++root.generation;
                root.unfinished = version;
            }
            if (version->record.flags & (ContentsRecord::IsPart | ContentsRecord::IsUnknown))
                continue;
            own.measuredAt = root.generation;
            own.layout = use->layout.value_or(ValueLayout());
            own.held = version->held;
        }
    }

    void conclude() {
        for (const auto& [use, version] : m_versions)
            record(*use->object, *version);
        for (const HeldPointer& input : m_heldInputs)
            keep(input, m_priority);
        for (const auto& [use, version] : m_versions) {
            keep(version->held, m_priority);
            if (!(version->record.flags & ContentsRecord::IsPart))
                holdLatest(use->object->contents.get(), version->held);
        }
    }

private:
    /// Null for what is no memory that can be measured.
    Use* useOf(const TrackedPointer& object) {
        if (!object || (object->kind != ObjectKind::Buffer && object->kind != ObjectKind::Image &&
                        object->kind != ObjectKind::Svm))
            return nullptr;
        const auto found = std::ranges::find(m_uses, object, &Use::object);
        return found != m_uses.end() ? &*found : &m_uses.emplace_back(Use{object});
    }

    static ValueLayout layoutOfImage(cl_mem image) {
        return layoutOf(
            api::storedTypeOf(valueAnswer<cl_image_format>(driver.clGetImageInfo, image, CL_IMAGE_FORMAT)
                                  .image_channel_data_type,
                              valueAnswer<Word>(driver.clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE)));
    }

    /// The program orders its commands among each other, and knows nothing of the measurements after them. A
    /// later writer waits for those too, unless that could be for a user event which the program sets only
    /// afterwards.
    void stayBehind(Version& earlier, const Invocation& call) {
        const bool isSafe =
            processState<ProcessContents>().gates == 0 ||
            std::ranges::count(call.numbers(Meaning::WaitList), toWord(earlier.writer.get())) > 0 ||
            (ThreadLog::current().callbackDepth == 0 && stateOf(earlier.writer.get()) == CL_COMPLETE);
        if (!isSafe) {
            earlier.disturbed = m_disturbed = true;
            return;
        }
        if (earlier.queue != m_command.queue)
            driver.clFlush(earlier.queue);
        for (const SharedEvent& event : earlier.reading.events)
            m_side.waitFor(event);
    }

    Version& measure(const Use& use, bool isInput) {
        Tracked& object = *use.object;
        const bool isPart = use.part && !isInput;
        const Extent extent = isPart ? Extent{object, use.part->offset, use.part->bytes()} : wholeOf(object);
        ValueLayout layout = use.layout.value_or(ValueLayout());
        if (layout.scalar && extent.offset % (layout.stride * bytesOf(*layout.scalar)) != 0)
            layout = {};
        const auto version = std::make_shared<Version>();
        m_versions.emplace_back(&use, version);
        version->queue = m_command.queue;
        version->disturbed = m_disturbed;
        version->record = {.token = m_command.token,
                           .step = isInput ? use.firstStep : use.lastStep,
                           .address = object.handle,
                           .argument = use.argument,
                           .flags = (isInput ? Word{ContentsRecord::IsInput} : 0) |
                                    (isPart ? Word{ContentsRecord::IsPart} : 0),
                           .offset = extent.offset,
                           .size = extent.size,
                           .scalar = layout.scalar ? static_cast<Word>(*layout.scalar) + 1 : 0};

        std::unique_lock lock(registry().mutex);
        if (object.context && !object.context->attachment)
            object.context->attachment =
                std::make_shared<Meter>(fromWord<cl_context>(object.context->handle));
        const auto meter =
            object.context ? std::static_pointer_cast<Meter>(object.context->attachment) : nullptr;
        const bool isMapped = object.root().mappings > 0 && !(object.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER);
        lock.unlock();

        if (!meter || (object.kind == ObjectKind::Svm && object.createdBy != Function::clSVMAlloc))
            version->whyUnknown = "its memory comes from an extension.";
        else if (isMapped)
            version->whyUnknown = "it was mapped at the time.";
        else
            version->reading = meter->read(m_side, m_device, extent, layout, wantsBytes(extent.size));
        if (!version->reading.results)
            version->record.flags |= ContentsRecord::IsUnknown;
        return *version;
    }

    void record(Tracked& object, Version& version) {
        ThreadLog& log = ThreadLog::current();
        ContentsRecord record = version.record;
        bool withSample = false;
        if (version.disturbed || !version.reading.results) {
            record.flags |= ContentsRecord::IsUnknown;
            log.reportGap(session::GapKind::ContentsNotMeasured,
                          !version.whyUnknown.empty() ? version.whyUnknown
                          : version.disturbed
                              ? "another queue could have been writing it, behind a user event."
                              : "the device could not run clscope's kernel, or too many commands were "
                                "unfinished. Wait for the queue more often.");
        } else {
            record.statistics = version.reading.statistics(record.size);
            if (version.reading.bytes && version.reading.bytes->size() == record.size)
                *version.held = {record.statistics.hash, std::move(version.reading.bytes)};
            const std::lock_guard lock(registry().mutex);
            ObjectContents& own = contentsOf(object);
            if (!(record.flags & ContentsRecord::IsPart))
                noteNonFinite(own, record);
            withSample = record.flags == ContentsRecord::IsInput && !std::exchange(own.sampled, true);
        }
        for (const Word word : std::bit_cast<std::array<Word, sizeof record / sizeof(Word)>>(record))
            log.put(word);
        if (withSample)
            for (const Word word : version.reading.sample())
                log.put(word);
        log.publish(session::Kind::Contents);
    }

    void noteNonFinite(ObjectContents& own, const ContentsRecord& record) {
        const bool isOutput = !(record.flags & ContentsRecord::IsInput) && !m_command.work.launches.empty();
        const bool firstNan = std::exchange(own.nans, record.statistics.nans) == 0 && own.nans > 0;
        const bool firstInfinity =
            std::exchange(own.infinities, record.statistics.infinities) == 0 && own.infinities > 0;
        if (isOutput && firstNan && !processState<ProcessContents>().sawNan.exchange(true))
            m_priority = Priority::Essential;
        else if (isOutput && (firstNan || firstInfinity))
            m_priority = std::max(m_priority, Priority::Suspect);
    }

    PendingCommand& m_command;
    SideCommands& m_side;
    const cl_device_id m_device;
    std::vector<Use> m_uses;
    std::vector<std::pair<const Use*, std::shared_ptr<Version>>> m_versions;
    std::vector<HeldPointer> m_heldInputs;
    Priority m_priority = Priority::Ordinary;
    bool m_disturbed = false;
};

void measureAroundCommand(Invocation& call) {
    PendingCommand* command =
        call.tracked && call.tracked->staleHandle == CL_SUCCESS ? call.tracked->command : nullptr;
    const bool touchesMemory =
        command && (!command->work.launches.empty() || !command->work.transferTargets.empty());
    SideCommands* side = touchesMemory ? command->addSideCommands(call) : nullptr;
    if (!side)
        return call.proceed();
    const auto contents = std::make_shared<CommandContents>(call, *command, *side);
    contents->measureInputs(call);
    side->afterLaunch([contents, command, &call] { contents->measureOutputs(command->event(call)); });
    side->conclude([contents] { contents->conclude(); });
    side->proceed(call);
}

template <int change>
void countGate(Invocation& call) {
    call.proceed();
    if (call.succeeded())
        processState<ProcessContents>().gates += change;
}

} // namespace

Handler contentsStage(Function function) {
    const api::Effect& effect = api::signature(function).effect;
    if (!settings.contents)
        return nullptr;
    if (function == Function::clSetUserEventStatus)
        return countGate<-1>;
    if (effect.role == Role::Create &&
        (effect.kind == ObjectKind::Event || effect.kind == ObjectKind::Semaphore))
        return countGate<1>;
    if (effect.role == Role::Build)
        return beginProgramContents;
    constexpr std::array writers{CommandKind::Kernel, CommandKind::NativeKernel, CommandKind::Read,
                                 CommandKind::Write,  CommandKind::Copy,         CommandKind::Fill,
                                 CommandKind::Unmap,  CommandKind::Acquire,      CommandKind::CommandBuffer};
    return effect.role == Role::Enqueue && std::ranges::count(writers, effect.command) > 0
               ? measureAroundCommand
               : nullptr;
}

} // namespace clscope::capture
