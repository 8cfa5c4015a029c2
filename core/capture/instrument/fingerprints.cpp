#include "core/capture/instrument/fingerprints.h"

#include "core/capture/instrument/value_masks.h"

namespace clscope::capture {
namespace {

/// A work-item takes the words from its number times `lead`, `step` apart, for as far as `reach`. Of each
/// `period` words, `masks` has the bits that count and then the greatest magnitude that is no NaN.
constexpr const char* fingerprintKernel = R"(
__kernel void fingerprint(__global const uchar* bytes, ulong size, __global const uint2* masks, uint period,
                          ulong lead, ulong step, ulong reach, volatile __global uint* sums, uint which) {
    ulong first = get_global_id(0) * lead, words = size / 4, sum = 0;
    uint phase = first % period, advance = step % period;
    for (ulong at = first; at < first + reach && at <= words; at += step) {
        uint word = 0;
        if (at < words)
            word = ((__global const uint*)bytes)[at];
        else
            for (ulong byte = 4 * at; byte < size; byte++)
                word = word << 8 | bytes[byte];
        uint2 mask = masks[phase];
        word = (word & 0x7fffffff) > mask.y ? 0x7fffffff : word & mask.x;
        ulong hash = (word + (at + 1) * 0x9e3779b97f4a7c15UL) * 0xbf58476d1ce4e5b9UL;
        sum += (hash ^ hash >> 29) * 0x94d049bb133111ebUL ^ hash >> 32;
        phase += phase + advance < period ? advance : advance - period;
    }
    if (sum != 0) {
        atomic_add(sums + 2 * which, (uint)sum);
        atomic_add(sums + 2 * which + 1, (uint)(sum >> 32));
    }
})";

/// The kernel for one device of a context.
struct Fingerprinter {
    std::shared_ptr<Job> job;
    std::shared_ptr<OwnKernel> own = std::make_shared<OwnKernel>();
    LaunchMutex launching;
};

struct Fingerprinters {
    std::mutex mutex;
    std::map<cl_device_id, Fingerprinter> byDevice;

    Fingerprinter& of(cl_context handle, cl_device_id device) {
        const std::lock_guard lock(mutex);
        Fingerprinter& one = byDevice[device];
        if (!one.job) {
            driver.clRetainContext(handle);
            one.job = std::make_shared<Job>(
                [context = std::shared_ptr<_cl_context>(handle, Releaser()), device, own = one.own] {
                    *own = OwnKernel(context.get(), device, fingerprintKernel, "-w", "fingerprint");
                });
            startJob(one.job, Urgency::Ahead);
        }
        return one;
    }
};

/// A kernel can't read an image of every format as bytes, so that goes through a buffer.
std::optional<ArgumentValue> asBuffer(LaunchSetting& setting, const ArgumentValue& value, Word& bytes,
                                      SideCommands& side) {
    const auto image = api::valueIn<cl_mem>(value.bytes);
    const std::array<std::size_t, 3> origin{}, region = regionOfImage(image);
    bytes = region[0] * region[1] * region[2] *
            valueAnswer<Word>(driver.clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
    cl_mem buffer = setting.borrow(bytes);
    const auto copy = [&](cl_command_queue on, auto... events) {
        return driver.clEnqueueCopyImageToBuffer(on, image, buffer, origin.data(), region.data(), 0,
                                                 events...);
    };
    if (!buffer || !side.add(copy))
        return std::nullopt;
    return ArgumentValue{
        ArgumentValue::Kind::Bytes, sizeof buffer, {reinterpret_cast<const char*>(&buffer), sizeof buffer}};
}

} // namespace

void prepareFingerprints(const TrackedPointer& context, cl_device_id device) {
    context->parts.made<Fingerprinters>()->of(fromWord<cl_context>(context->handle), device);
}

SideCommands::Bytes takeFingerprint(LaunchSetting& setting, const twin::Twin& twin,
                                    std::span<const ArgumentValue> values, SideCommands& side) {
    const QueueChecks& checks = *setting.checks;
    const auto all = setting.launch.kernel->context->parts.made<Fingerprinters>();
    Fingerprinter& fingerprinter = all->of(checks.context, checks.device);
    fingerprinter.job->finish();
    cl_kernel kernel = fingerprinter.own->kernel.get();
    const Word sumBytes = 16 * (values.size() / 2 + 1);
    cl_mem sums = setting.borrow(sumBytes);
    const auto lock = lockForLaunch(fingerprinter.launching);
    if (!kernel || !sums || !lock || !side.fill({sums, 0}, sumBytes, 0))
        return nullptr;

    for (cl_uint i = 0; i < values.size(); ++i) {
        const TrackedPointer& object = setting.launch.arguments[i].object;
        if (!object || !twin.uses[i].writes || !setting.isWritten(twin, i))
            continue;
        Word bytes = object->size;
        std::optional<ArgumentValue> value =
            object->kind == ObjectKind::Image ? asBuffer(setting, values[i], bytes, side) : values[i];
        std::vector<WordMask> masks = masksOf(twin.parameters[i].type);
        if (const Word inside = api::valueIn<Word>(setting.kernel.arguments[i].bytes) - object->handle;
            object->kind == ObjectKind::Svm) {
            const Word start = api::valueIn<Word>(value->bytes) - inside;
            value->bytes.assign(reinterpret_cast<const char*>(&start), sizeof start);
            std::ranges::rotate(masks, masks.end() - inside / 4 % masks.size());
        }
        const auto maskBytes = std::make_shared<std::string>(reinterpret_cast<const char*>(masks.data()),
                                                             masks.size() * sizeof(WordMask));
        side.keepAlive(maskBytes);
        cl_mem table = setting.borrow(maskBytes->size());
        // A CPU is fastest when each work-item reads a run of its own, and a GPU when neighbours read
        // neighbours.
        const bool onCpu = checks.traits.target == twin::Target::Cpu;
        constexpr Word longestRun = 1 << 15; // llvmpipe ends a work-item's loops after 65,535 rounds.
        const Word words = bytes / 4 + 1,
                   items = onCpu ? 16 + words / longestRun
                                 : std::min<Word>((words / 16 + 256) / 256 * 256, 1 << 18);
        const Word run = (words + items - 1) / items, one = 1;
        const auto launch = [&](cl_command_queue on, auto... events) {
            return driver.clEnqueueNDRangeKernel(on, kernel, 1, nullptr, &items, onCpu ? &one : nullptr,
                                                 events...);
        };
        if (!value || !table || !side.write({table, 0}, *maskBytes) || !value->giveTo(kernel, 0) ||
            !setOwnArguments(kernel, 1, bytes, table, static_cast<cl_uint>(masks.size()), onCpu ? run : one,
                             onCpu ? one : items, onCpu ? run : words, sums, i) ||
            !side.add(launch))
            return nullptr;
    }
    return side.read({sums, 0}, sumBytes);
}

} // namespace clscope::capture
