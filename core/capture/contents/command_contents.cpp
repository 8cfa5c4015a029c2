#include "core/capture/contents/command_contents.h"

#include "core/capture/command_list.h"
#include "core/capture/contents/program_facts.h"
#include "core/capture/process_state.h"
#include "core/capture/thread_log.h"
#include "core/capture/tracking/registry.h"

#include <bit>

namespace clscope::capture {

using session::ContentsRecord;

/// The record of a measurement, which later launches may repeat.
struct MeasuredVersion {
    enum class State : std::uint8_t { Pending, Known, Lost };

    ContentsRecord record;
    session::RangeRests rests;
    std::atomic<State> state = State::Pending; ///< Other threads read the rest only once it is Known.
};

/// From its enqueuing to its record.
struct Measurement {
    std::shared_ptr<MeasuredVersion> version = std::make_shared<MeasuredVersion>();
    Reading reading;
    HeldPointer held = std::make_shared<HeldBytes>();
    SharedEvent writer; ///< The command that it follows.
    cl_command_queue queue = nullptr;
    std::shared_ptr<QueueSheets> sheets; ///< Of that queue.
    std::atomic<bool> disturbed = false;
    std::string_view whyUnknown;

    ~Measurement() {
        if (version->state == MeasuredVersion::State::Pending)
            version->state = MeasuredVersion::State::Lost;
    }
};

namespace {

/// Kept with a memory object, and guarded by the registry's mutex.
struct ObjectContents {
    static inline std::atomic<Word> count = 0;

    const Word serial = ++count;
    Word generation = 1;  ///< Of a root: counts the commands that may write it or a part of it.
    Word missedAt = 0;    ///< Of a root: its generation after the last of those that was not measured.
    Word writesBegun = 0; ///< Of a root: counts them too, but before each is passed on.
    std::weak_ptr<Measurement> unfinished; ///< Of a root: the latest measurement of an output.
    Word measuredAt = 0;                   ///< The root's generation.
    Word writesBefore = 0;                 ///< The root's `writesBegun` then.
    cl_device_id device = nullptr;         ///< That measured it.
    Word mentionedAt = 0;                  ///< See mentionTime().
    std::shared_ptr<MeasuredVersion> latest;
    ValueLayout layout;
    std::weak_ptr<HeldBytes> held;
    Nanoseconds askedAt = 0; ///< When it was last to be measured.
    Word readAt = 0;         ///< The root's generation when the program last read most of it.
    Word nans = 0;
    Word infinities = 0;
    bool sampled = false;
    bool isPointedTo = false;
};

struct FirstNan {
    std::atomic<bool> wasSeen = false;
};

ObjectContents& contentsOf(Tracked& object) {
    return *object.parts.made<ObjectContents>();
}

std::shared_ptr<Meter> meterOf(const Tracked& object) {
    return object.context ? object.context->parts.made<Meter>(fromWord<cl_context>(object.context->handle))
                          : nullptr;
}

/// The host, or a kernel that follows a stored address, can change it with no command that names it.
bool changesUnseen(Tracked& object) {
    return object.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER || contentsOf(object).isPointedTo;
}

/// Reads the latest version of a buffer that is too large to be read after each command, on a queue of the
/// layer's own. Null if the session has it, or a command may have changed it since.
HeldPointer readLatest(Tracked& object) {
    std::unique_lock lock(registry().mutex);
    ObjectContents &own = contentsOf(object), &root = contentsOf(object.root());
    const auto isCurrent = [&] {
        return own.measuredAt == root.generation && own.writesBefore == root.writesBegun &&
               object.root().mappings == 0 && !changesUnseen(object);
    };
    const std::shared_ptr<MeasuredVersion> version = own.latest;
    if (!isReadOnDemand(object) || !version || version->state != MeasuredVersion::State::Known ||
        !isCurrent())
        return nullptr;
    cl_device_id device = own.device;
    lock.unlock();
    if (isProcessExiting() || !mayReadOnDemand(version->record.statistics.hash, object.size))
        return nullptr;
    const Owned<cl_command_queue> queue(
        driver.clCreateCommandQueue(fromWord<cl_context>(object.context->handle), device, 0, nullptr));
    const auto held =
        std::make_shared<HeldBytes>(version->record.statistics.hash, SideCommands::allocate(object.size));
    if (!queue ||
        driver.clEnqueueReadBuffer(queue.get(), fromWord<cl_mem>(object.handle), CL_TRUE, 0, object.size,
                                   held->bytes->data(), 0, nullptr, nullptr) != CL_SUCCESS)
        return nullptr;
    lock.lock();
    return isCurrent() && own.latest == version ? held : nullptr;
}

void publishContents(ContentsRecord record, session::RangeRests rests, const Reading* sampled = nullptr) {
    const bool hasRests = rests.low != 0 || rests.high != 0;
    if (hasRests)
        record.flags |= ContentsRecord::HasRests;
    noteMention(record.statistics.hash);
    ThreadLog& log = ThreadLog::current();
    session::writeFields(log, record);
    if (sampled) {
        const session::Sample sample = sampled->sample();
        session::writeFields(log, sample);
    }
    if (hasRests)
        session::writeFields(log, rests);
    log.publish(session::Kind::Contents);
}

} // namespace

void readBeforeLastRelease(Invocation& call) {
    if (const TrackedPointer& object = call.tracked->subject; object && isReadOnDemand(*object) &&
                                                              !registry().isHeld(object) &&
                                                              ThreadLog::current().callbackDepth == 0)
        if (const HeldPointer held = readLatest(*object))
            holdLatest(contentsOf(*object).serial, held);
    call.proceed();
}

void noteStoredAddresses(Invocation& call) {
    call.proceed();
    if (!call.succeeded() || !call.asks(CL_KERNEL_EXEC_INFO_SVM_PTRS))
        return;
    for (const Word address : call.numbers(Meaning::Value)) {
        if (const TrackedPointer object = registry().find(address, ObjectKind::Svm)) {
            const std::lock_guard lock(registry().mutex);
            contentsOf(*object).isPointedTo = true;
        }
    }
}

CommandContents::CommandContents(const Invocation& call, PendingCommand& command, SideCommands& side,
                                 Depth depth)
    : m_command(command), m_side(side), m_depth(depth) {
    std::vector<ParameterViews> views;
    if (depth != Depth::Missed) {
        m_device = valueAnswer<cl_device_id>(driver.clGetCommandQueueInfo, command.queue, CL_QUEUE_DEVICE);
        for (const Launch& launch : command.work.launches) {
            if (!settings.contents) {
                factsOf(launch, m_device); // For the files that its source includes.
                continue;
            }
            const KernelViews kernel = viewsOf(launch, m_device);
            views.push_back(kernel.parameters);
            if (kernel.isFirstLaunch)
                m_priority = Priority::FirstLaunch;
        }
    }
    if (depth == Depth::Chosen)
        m_priority = Priority::Chosen;
    m_uses = memoryUsesOf(call, command.work, views);
}

void CommandContents::measureInputs(const Invocation& call) {
    for (MemoryUse& use : m_uses) {
        Tracked& object = *use.object;
        if (object.kind == ObjectKind::Image && m_depth != Depth::Missed)
            use.layout = layoutOfImage(fromWord<cl_mem>(object.handle));
        std::unique_lock lock(registry().mutex);
        ObjectContents &own = contentsOf(object), &root = contentsOf(object.root());
        if (!use.layout.scalar)
            use.layout = own.layout;
        const bool isOld = own.latest && mayBeDropped(own.mentionedAt);
        // The program's own read of a large buffer is likely to be of a result, and takes about as long.
        const bool isResult = use.isSource && isReadOnDemand(object) && own.latest &&
                              m_depth == Depth::Measured &&
                              call.signature().effect.command == api::CommandKind::Read &&
                              call.number(Meaning::Size) >= object.size / 2 &&
                              std::exchange(own.readAt, root.generation) != root.generation &&
                              wantsBytes(object.size, Priority::Essential);
        root.writesBegun += use.writes ? 1 : 0;
        const bool isKnown = !isResult && own.measuredAt == root.generation && own.layout == use.layout &&
                             !isOld && own.latest->state != MeasuredVersion::State::Lost &&
                             !changesUnseen(object) && m_priority == Priority::Ordinary;
        // New memory holds nothing of interest, unless it could be taken for NaN or the lab may need it.
        const bool isBlank = root.generation == 1 && use.writes && settings.contentsBudget == 0 &&
                             m_depth != Depth::Chosen && !(object.flags & api::hostMemoryFlags) &&
                             !use.layout.isFloating();
        // What a transfer reads is worth measuring only if a skipped part has it.
        const bool isWanted =
            use.isInput ? !isBlank : use.isSource && (isOld || isResult || own.measuredAt < root.missedAt);
        const std::shared_ptr<Measurement> earlier = root.unfinished.lock();
        if (isKnown && (use.isInput || use.isSource) && m_depth != Depth::Missed) {
            m_heldInputs.push_back(own.held.lock());
            m_repeats.emplace_back(&use, own.latest);
            own.mentionedAt = mentionTime();
        }
        lock.unlock();
        if (use.writes && earlier && (earlier->queue != m_command.queue || !m_command.inOrder))
            stayBehind(*earlier, call);
        if (isWanted && !isKnown && m_depth != Depth::Missed)
            m_heldInputs.push_back(measure(use, true, isResult).held);
    }
    askMeter();
}

void CommandContents::measureOutputs(const SharedEvent& command) {
    for (const MemoryUse& use : m_uses) {
        if (use.writes && m_depth != Depth::Missed) {
            measure(use, false).writer = command;
        } else if (use.writes) {
            const std::lock_guard lock(registry().mutex);
            ObjectContents& root = contentsOf(use.object->root());
            root.missedAt = ++root.generation;
        }
    }
    askMeter();
    const std::lock_guard lock(registry().mutex);
    for (const auto& [use, measurement] : m_measurements) {
        ObjectContents &own = contentsOf(*use->object), &root = contentsOf(use->object->root());
        const Word flags = measurement->version->record.flags;
        if (!(flags & ContentsRecord::IsInput)) {
            ++root.generation;
            root.unfinished = measurement;
        }
        if (flags & (ContentsRecord::IsPart | ContentsRecord::IsUnknown))
            continue;
        own.measuredAt = root.generation;
        own.writesBefore = root.writesBegun;
        own.device = m_device;
        own.mentionedAt = mentionTime();
        own.latest = measurement->version;
        own.layout = use->layout;
        own.held = measurement->held;
    }
}

void CommandContents::conclude() {
    const Repeats repeats = std::exchange(m_repeats, {});
    for (const auto& [use, version] : repeats) {
        if (version->state != MeasuredVersion::State::Known)
            continue;
        ContentsRecord record = version->record;
        record.token = m_command.token;
        record.step = use->firstStep;
        record.argument = use->argument;
        record.flags = ContentsRecord::IsInput | ContentsRecord::IsRepeat;
        publishContents(record, version->rests);
    }
    const std::span fresh =
        std::span(m_measurements).subspan(std::exchange(m_concluded, m_measurements.size()));
    for (const auto& [use, measurement] : fresh)
        record(*use->object, *measurement);
    for (const HeldPointer& input : m_heldInputs)
        keep(input, m_priority);
    if (m_priority == Priority::Suspect || m_priority == Priority::Essential)
        readLargeObjects(repeats);
    for (const auto& [use, measurement] : fresh) {
        keep(measurement->held, m_priority);
        if (!(measurement->version->record.flags & ContentsRecord::IsPart))
            holdLatest(contentsOf(*use->object).serial, measurement->held);
    }
}

/// It gets those that no later command has written yet.
void CommandContents::readLargeObjects(const Repeats& repeated) {
    for (const MemoryUse& use : m_uses) {
        std::unique_lock lock(registry().mutex);
        const std::shared_ptr<MeasuredVersion>& latest = contentsOf(*use.object).latest;
        const bool isOfThisCommand =
            std::ranges::any_of(m_measurements,
                                [&](const auto& each) { return each.second->version == latest; }) ||
            std::ranges::any_of(repeated, [&](const auto& each) { return each.second == latest; });
        const bool isHeld = use.object->references > 0;
        lock.unlock();
        if (isOfThisCommand && isHeld)
            keep(readLatest(*use.object), m_priority);
    }
}

/// The program orders its commands among each other, and knows nothing of the measurements after them. A
/// later writer waits for those too, unless that could be for a user event which the program sets only
/// afterwards.
void CommandContents::stayBehind(Measurement& earlier, const Invocation& call) {
    const SheetPointer& sheet = earlier.reading.results.sheet;
    if (!sheet)
        return;
    if (!sheet->isFetched)
        earlier.sheets->close();
    // A quiet launch has no event. It and its sheet's read are in front of any command that a user event
    // holds up.
    const bool isSafe =
        sheet->isFetched &&
        (!programCanHoldCommandsUp() || !earlier.writer ||
         std::ranges::count(call.numbers(Meaning::WaitList), toWord(earlier.writer.get())) > 0 ||
         (ThreadLog::current().callbackDepth == 0 && stateOf(earlier.writer.get()) == CL_COMPLETE));
    if (!isSafe) {
        earlier.disturbed = m_disturbed = true;
        return;
    }
    if (earlier.queue != m_command.queue)
        driver.clFlush(earlier.queue);
    if (sheet->read)
        m_side.waitFor(sheet->read);
}

Measurement& CommandContents::measure(const MemoryUse& use, bool isInput, bool withBytes) {
    Tracked& object = *use.object;
    const bool isPart = use.part && !isInput;
    const Extent extent = isPart ? Extent{object, use.part->offset, use.part->bytes()} : wholeOf(object);
    const ValueLayout layout = extent.offset % use.layout.elementBytes == 0 ? use.layout : ValueLayout();
    Measurement& measurement = *m_measurements.emplace_back(&use, std::make_shared<Measurement>()).second;
    measurement.queue = m_command.queue;
    measurement.sheets = m_command.sheets();
    measurement.disturbed = m_disturbed;
    ContentsRecord& record = measurement.version->record;
    record = {.token = m_command.token,
              .step = isInput ? use.firstStep : use.lastStep,
              .address = object.handle,
              .argument = use.argument,
              .flags =
                  (isInput ? Word{ContentsRecord::IsInput} : 0) | (isPart ? Word{ContentsRecord::IsPart} : 0),
              .offset = extent.offset,
              .size = extent.size,
              .scalar = layout.scalar ? static_cast<Word>(*layout.scalar) + 1 : 0};

    const std::shared_ptr<Meter> meter = meterOf(object);
    if (!m_meter)
        m_meter = meter;
    // What the program's kernel may read, clscope's may read too.
    std::unique_lock lock(registry().mutex);
    const bool isMapped =
        !use.isInput && object.root().mappings > 0 && !(object.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER);
    // Reading each version of a large buffer costs little only if its commands are far apart.
    constexpr Nanoseconds forAByte = 2;
    const Nanoseconds now = isReadOnDemand(object) && !isPart ? session::monotonicNow() : 0;
    const bool isHurried = now != 0 && now - std::exchange(contentsOf(object).askedAt, now) <
                                           forAByte * static_cast<Nanoseconds>(object.size);
    lock.unlock();
    const bool isChosen = m_depth == Depth::Chosen;
    if (!meter || meter != m_meter ||
        (object.kind == ObjectKind::Svm && object.createdBy != Function::clSVMAlloc && !isChosen))
        measurement.whyUnknown = "its memory comes from an extension.";
    else if (isMapped)
        measurement.whyUnknown = "it was mapped at the time.";
    else
        m_orders.push_back(
            {&measurement.reading, extent, layout,
             withBytes || isChosen || wantsBytes(extent.size, isHurried ? m_priority : Priority::Essential)});
    return measurement;
}

void CommandContents::askMeter() {
    if (!m_orders.empty())
        m_meter->read(m_side, m_device, std::exchange(m_orders, {}));
    for (const auto& [use, measurement] : m_measurements)
        if (!measurement->reading.results.sheet)
            measurement->version->record.flags |= ContentsRecord::IsUnknown;
}

void CommandContents::record(Tracked& object, Measurement& measurement) {
    MeasuredVersion& version = *measurement.version;
    ContentsRecord& record = version.record;
    Reading& reading = measurement.reading;
    if (measurement.disturbed || !reading.results.sheet) {
        ThreadLog::current().reportGap(
            session::GapKind::ContentsNotMeasured,
            !measurement.whyUnknown.empty() ? measurement.whyUnknown
            : measurement.disturbed         ? "another queue could have been writing it, behind a user event."
                                    : "the device could not run clscope's kernel, or too many commands were "
                                      "unfinished. Wait for the queue more often.");
        record.flags |= ContentsRecord::IsUnknown;
        version.state = MeasuredVersion::State::Lost;
        return publishContents(record, {});
    }
    std::tie(record.statistics, version.rests) = reading.statistics(record.size);
    version.state = MeasuredVersion::State::Known;
    if (reading.bytes && reading.bytes->size() == record.size)
        *measurement.held = {record.statistics.hash, std::move(reading.bytes)};
    std::unique_lock lock(registry().mutex);
    if (!(record.flags & ContentsRecord::IsPart))
        raisePriorityFor(object, record);
    const bool withSample = record.flags == ContentsRecord::IsInput && record.argument != 0 &&
                            !std::exchange(contentsOf(object).sampled, true);
    lock.unlock();
    publishContents(record, version.rests, withSample ? &reading : nullptr);
}

/// For a launch that makes an object's first NaN or Inf.
void CommandContents::raisePriorityFor(Tracked& object, const ContentsRecord& record) {
    ObjectContents& own = contentsOf(object);
    const bool isOutput = !(record.flags & ContentsRecord::IsInput) && !m_command.work.launches.empty();
    const bool firstNan = std::exchange(own.nans, record.statistics.nans) == 0 && own.nans > 0;
    const bool firstInfinity =
        std::exchange(own.infinities, record.statistics.infinities) == 0 && own.infinities > 0;
    if (isOutput && firstNan && !processState<FirstNan>().wasSeen.exchange(true))
        m_priority = std::max(m_priority, Priority::Essential);
    else if (isOutput && (firstNan || firstInfinity))
        m_priority = std::max(m_priority, Priority::Suspect);
}

} // namespace clscope::capture
