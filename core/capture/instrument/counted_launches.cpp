#include "core/capture/instrument/counted_launches.h"

#include "core/capture/instrument/launch_setting.h"
#include "core/capture/instrument/peaks.h"
#include "core/capture/instrument/records.h"
#include "core/capture/thread_log.h"
#include "core/twin/counted.h"

namespace clscope::capture {
namespace {

enum class Counting : std::uint8_t { Some, All, None };
std::atomic<Counting> counting = Counting::Some;

class CountedLaunch : public LaunchSetting {
public:
    using LaunchSetting::LaunchSetting;

    /// False if it is like launches that have been counted.
    bool isDue() {
        Word shape = launch.shape;
        for (const Word size : grid.local)
            shape = shape * 1'000'003 + size;
        return build->schedule.isDue({device, launch.kernel->kernel->name}, shape, grid.workItems()) ||
               counting == Counting::All;
    }

    Problem findTwin() {
        m_twin = build->twinFor(twinCompiler(), context, device, grid,
                                {.kernel = launch.kernel->kernel->name, .inspects = false, .counts = true});
        if (Problem problem = problemOf(*m_twin))
            return problem;
        bool sharesAddresses = !kernel.settings.empty();
        for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
            const TrackedPointer& object = launch.arguments[i].object;
            const bool isSvm = kernel.arguments[i].kind == ArgumentValue::Kind::Svm;
            sharesAddresses |= isSvm;
            if (tables().parameters[i].kind == twin::Parameter::Kind::Other)
                return "it takes a pipe or a queue, which can't be copied";
            if (object && isSvm && (object->flags & CL_MEM_SVM_ATOMICS))
                return "it shares atomics with the host, and may wait for it";
            if (!object && isSvm && isWritten(i))
                return "it writes to memory of unknown size, which can't be copied";
        }
        if (sharesAddresses && std::ranges::any_of(tables().uses, &twin::ParameterUse::writesUnseen))
            return "it may write to shared virtual memory by means that clscope does not follow";
        return sharesAddresses && tables().counters.writesAnywhere
                   ? "it writes through pointers that it finds in shared virtual memory, which can't be "
                     "copied"
                   : Problem();
    }

    Problem enqueue(SideCommands& side) {
        const twin::Peaks peaks = peaksOf(context, device);
        const twin::Sample sample{.span = twin::warpsToSample(tables().counters, grid.workItems())};
        const Word bytes = twin::stateBytesFor(tables().counters, sample.span);
        const Owned<cl_mem> state(driver.clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr));
        if (!state || !side.fill({state.get(), 0}, bytes, 0))
            return "the device has no memory left for the counters";
        // Each command follows the one before it, on an out-of-order queue too.
        if (Problem problem = copyWhatIsWritten(side))
            return problem;

        const auto lock = lockForLaunch(m_twin->launching);
        if (!lock)
            return launchLockProblem;
        for (const auto& [name, value] : kernel.settings)
            driver.clSetKernelExecInfo(m_twin->handle(), name, value.size(), value.data());
        const auto orNull = [](api::Sizes sizes) { return sizes.empty() ? nullptr : sizes.data(); };
        if (!m_twin->setArguments(kernel.arguments, m_extents, state.get(), sample) ||
            !side.add(
                [&](cl_command_queue on, auto... events) {
                    return driver.clEnqueueNDRangeKernel(on, m_twin->handle(), grid.global.size(),
                                                         orNull(grid.offset), grid.global.data(),
                                                         orNull(grid.local), events...);
                },
                side.latest()))
            return "the driver refuses to launch its twin";
        SideCommands::Bytes counted;
        side.follow(side.latest(), [&] { counted = side.read({state.get(), 0}, bytes); });
        side.conclude([&side, twin = m_twin, counted, peaks, memory = m_memory] {
            if (counted->empty())
                return;
            twin::Profile profile = twin::profileOf(twin->tables().counters, *counted, memory);
            profile.peaks = peaks;
            recordCountedLaunch(side.token(), std::move(profile));
        });
        return {};
    }

private:
    const twin::Twin& tables() const { return m_twin->tables(); }
    Word handleOf(std::size_t index) const {
        const TrackedPointer& object = launch.arguments[index].object;
        return object ? object->handle : api::valueIn<Word>(kernel.arguments[index].bytes);
    }
    bool isBuffer(std::size_t index) const {
        const twin::Parameter& parameter = tables().parameters[index];
        return parameter.kind == twin::Parameter::Kind::Pointer && parameter.space != twin::Space::Local &&
               handleOf(index) != 0;
    }
    /// Through this argument, or another that is the same memory object.
    bool isWritten(std::size_t index) const {
        for (std::size_t other = 0; other < launch.arguments.size(); ++other)
            if (isBuffer(index) && isBuffer(other) && tables().uses[other].writes &&
                handleOf(other) == handleOf(index))
                return true;
        return false;
    }

    Problem copyWhatIsWritten(SideCommands& side) {
        // Drivers allocate late, so a copy that just fits could leave the program's own buffers without room.
        Word room = valueAnswer<Word>(driver.clGetDeviceInfo, device, CL_DEVICE_GLOBAL_MEM_SIZE) / 4;
        std::map<Word, Word> copies;
        for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
            ArgumentExtent& extent = m_extents.emplace_back(extentOf(tables().parameters[i], i));
            m_memory.push_back({isBuffer(i) ? std::min(extent.bytes, Word{1} << 48) : 0});
            if (tables().parameters[i].kind == twin::Parameter::Kind::Image) {
                const auto image = fromWord<cl_mem>(handleOf(i));
                m_memory.back() = {valueAnswer<Word>(driver.clGetMemObjectInfo, image, CL_MEM_SIZE),
                                   valueAnswer<Word>(driver.clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE)};
            }
            if (!isWritten(i))
                continue;
            Word& copy = copies[handleOf(i)];
            if (copy == 0 && extent.bytes > std::exchange(room, room - extent.bytes))
                return "what it writes is over a quarter of the device's memory, and so is not copied";
            if (copy == 0)
                copy = kernel.arguments[i].kind == ArgumentValue::Kind::Svm
                           ? copyShared(side, handleOf(i), extent.bytes)
                           : copyBuffer(side, handleOf(i), extent.bytes);
            if (copy == 0)
                return "the device has no memory left for copies of what it writes";
            const Word argument = copy + (api::valueIn<Word>(kernel.arguments[i].bytes) - handleOf(i));
            kernel.arguments[i].bytes.assign(reinterpret_cast<const char*>(&argument), sizeof argument);
            extent.traits |= twin::Contended;
        }
        return {};
    }

    Word copyBuffer(SideCommands& side, Word buffer, Word bytes) {
        cl_mem copy = driver.clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
        if (!copy)
            return 0;
        command.whenOver([copy] { driver.clReleaseMemObject(copy); });
        const auto enqueue = [&](cl_command_queue on, auto... events) {
            return driver.clEnqueueCopyBuffer(on, fromWord<cl_mem>(buffer), copy, 0, 0, bytes, events...);
        };
        return side.add(enqueue, side.latest()) ? toWord(copy) : 0;
    }

    Word copyShared(SideCommands& side, Word address, Word bytes) {
        void* copy = driver.clSVMAlloc(context, CL_MEM_READ_WRITE, bytes, 0);
        if (!copy)
            return 0;
        command.whenOver([copy, owner = context] { driver.clSVMFree(owner, copy); });
        const auto enqueue = [&](cl_command_queue on, auto... events) {
            return driver.clEnqueueSVMMemcpy(on, CL_FALSE, copy, fromWord<void*>(address), bytes, events...);
        };
        return side.add(enqueue, side.latest()) ? toWord(copy) : 0;
    }

    std::shared_ptr<TwinKernel> m_twin;
    std::vector<ArgumentExtent> m_extents;
    std::vector<twin::ArgumentMemory> m_memory;
};

} // namespace

void setCounting(int counts) noexcept {
    counting = counts != 0 ? Counting::All : Counting::None;
}

void countLaunch(Invocation& call) {
    if (call.tracked->command->work.launches.empty() || counting == Counting::None)
        return call.proceed();
    CountedLaunch counted(call);
    if (!counted.isWellFormed())
        return call.proceed();
    SideCommands* side = nullptr;
    Problem problem = counted.findBuild();
    if (!problem && counted.isDue()) {
        problem = ThreadLog::current().callbackDepth > 0
                      ? "it is launched in a callback, where clscope may not build or wait"
                      : counted.findTwin();
        side = problem ? nullptr : counted.command.addSideCommands(call);
    }
    if (side) {
        problem = counted.enqueue(*side);
        side->proceed(call);
    } else {
        call.proceed();
    }
    if (problem && call.succeeded())
        counted.reportGap(session::GapKind::KernelNotProfiled, *problem);
}

} // namespace clscope::capture
