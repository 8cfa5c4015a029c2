#include "core/capture/contents/meter.h"

#include "core/capture/owned.h"
#include "core/capture/thread_log.h"

#include <bit>
#include <cmath>

namespace clscope::capture {
namespace {

constexpr const char* measureSource =
#include "measure.cl.inc"
    ;

/// What each work-group of measure.cl leaves.
struct Part {
    Word hash, finite, nans, infinities, zeros, firstNan, lastNan, firstInfinity, low, high, sum;
};

constexpr Word mostGroups = 256;
constexpr Word resultBytes = sizeof(session::Sample) + mostGroups * sizeof(Part);
constexpr Word scratchBudget = 512 << 20;

} // namespace

Extent wholeOf(const Tracked& object) {
    if (object.kind != ObjectKind::Image)
        return {object, 0, object.size};
    const auto image = fromWord<cl_mem>(object.handle);
    const std::array<std::size_t, 3> region = regionOfImage(image);
    return {object, 0,
            region[0] * region[1] * region[2] *
                valueAnswer<Word>(driver.clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE)};
}

session::Statistics Reading::statistics(Word size) const {
    const auto number = [this](Word bits) {
        return inDoubles ? std::bit_cast<double>(bits)
                         : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    };
    session::Statistics all{.hash = size, .low = INFINITY, .high = -INFINITY};
    for (std::size_t at = sizeof(session::Sample); at < results->size(); at += sizeof(Part)) {
        const auto part = api::valueIn<Part>(std::string_view(*results).substr(at));
        all.hash += part.hash;
        all.finite += part.finite;
        all.nans += part.nans;
        all.infinities += part.infinities;
        all.zeros += part.zeros;
        all.firstNan = std::min(all.firstNan, part.firstNan);
        all.lastNan = std::max(all.lastNan, part.lastNan);
        all.firstInfinity = std::min(all.firstInfinity, part.firstInfinity);
        all.low = std::min(all.low, number(part.low));
        all.high = std::max(all.high, number(part.high));
        all.mean += number(part.sum);
    }
    all.mean /= static_cast<double>(std::max<Word>(all.finite, 1));
    return all;
}

session::Sample Reading::sample() const {
    return api::valueIn<session::Sample>(*results);
}

Meter::Variant Meter::build(cl_device_id device, std::optional<api::Scalar> scalar) const {
    const auto ask = [device](cl_uint query) {
        return valueAnswer<Word>(driver.clGetDeviceInfo, device, query);
    };
    Variant variant{
        .inDoubles = textAnswer(driver.clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS).find("cl_khr_fp64") !=
                     std::string::npos};
    const Word units = valueAnswer<cl_uint>(driver.clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
    if (!(ask(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU))
        variant.group = std::bit_floor(std::clamp<Word>(ask(CL_DEVICE_MAX_WORK_GROUP_SIZE) / 2, 1, 128));
    variant.mostGroups = std::clamp<Word>(4 * units, 1, mostGroups);

    std::string options =
        "-DGROUP=" + std::to_string(variant.group) + " -DSAMPLES=" + std::to_string(session::Sample().size());
    if (variant.inDoubles)
        options += " -DWITH_DOUBLE";
    if (scalar)
        options += *scalar == api::Scalar::Half ? " -DSCALAR=ushort -DIS_HALF"
                                                : " -DSCALAR=" + api::ElementType{*scalar}.name();
    const char* source = measureSource;
    variant.program.reset(driver.clCreateProgramWithSource(m_context, 1, &source, nullptr, nullptr));
    if (variant.program && !buildOwnProgram(variant.program.get(), device, options, "measure"))
        variant.program = nullptr;
    return variant;
}

Meter::Variant* Meter::variantFor(cl_device_id device, std::optional<api::Scalar> scalar) {
    if (const std::lock_guard lock(m_mutex); m_variants.contains({device, scalar}))
        return &m_variants[{device, scalar}];
    if (ThreadLog::current().callbackDepth > 0) // Building there is undefined.
        return nullptr;
    Variant built = build(device, scalar);
    const std::lock_guard lock(m_mutex);
    return &m_variants.try_emplace({device, scalar}, std::move(built)).first->second;
}

std::shared_ptr<_cl_mem> Meter::borrow(Word bytes) {
    Owned<cl_mem> buffer;
    std::multimap<Word, Owned<cl_mem>> tooSmall; // Released after the unlock.
    std::unique_lock lock(m_mutex);
    if (const auto idle = m_idleBuffers.lower_bound(bytes);
        idle != m_idleBuffers.end() && idle->first / 2 <= bytes) {
        bytes = idle->first;
        buffer = std::move(m_idleBuffers.extract(idle).mapped());
    } else {
        if (m_bufferBytes + bytes > scratchBudget) {
            tooSmall.swap(m_idleBuffers);
            for (const auto& [size, unused] : tooSmall)
                m_bufferBytes -= size;
        }
        if (m_bufferBytes + bytes > scratchBudget)
            return nullptr;
        lock.unlock();
        buffer.reset(driver.clCreateBuffer(m_context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr));
        if (!buffer)
            return nullptr;
        lock.lock();
        m_bufferBytes += bytes;
    }
    return {buffer.release(), [meter = shared_from_this(), bytes](cl_mem returned) {
                const std::lock_guard returning(meter->m_mutex);
                meter->m_idleBuffers.emplace(bytes, returned);
            }};
}

Reading Meter::read(SideCommands& side, cl_device_id device, const Extent& extent, const ValueLayout& layout,
                    bool withBytes) {
    const Tracked& object = extent.object;
    Variant* variant = variantFor(device, layout.scalar);
    const std::shared_ptr<_cl_mem> results = variant && variant->program ? borrow(resultBytes) : nullptr;
    if (!results)
        return {};
    Reading reading{.borrowed = {results}, .inDoubles = variant->inDoubles};

    // Where a kernel or the host may not read it, both read a copy.
    Storage where = object.kind == ObjectKind::Svm ? Storage{nullptr, object.handle}
                                                   : Storage{fromWord<cl_mem>(object.handle)};
    where = where + extent.offset;
    SharedEvent ready;
    if (object.kind == ObjectKind::Image ||
        (object.kind == ObjectKind::Buffer &&
         (object.flags & CL_MEM_WRITE_ONLY ||
          (withBytes && object.flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY))))) {
        const std::shared_ptr<_cl_mem> copy = borrow(extent.size);
        constexpr std::array<std::size_t, 3> origin{};
        if (copy)
            ready = side.add([&](cl_command_queue queue, auto... events) {
                return object.kind == ObjectKind::Image
                           ? driver.clEnqueueCopyImageToBuffer(queue, where.buffer, copy.get(), origin.data(),
                                                               regionOfImage(where.buffer).data(), 0,
                                                               events...)
                           : driver.clEnqueueCopyBuffer(queue, where.buffer, copy.get(), where.offset, 0,
                                                        extent.size, events...);
            });
        if (!ready)
            return {};
        reading.borrowed.push_back(copy);
        reading.events.push_back(ready);
        where = {copy.get()};
    }

    Owned<cl_kernel> kernel;
    if (const std::lock_guard lock(m_mutex); !variant->idle.empty()) {
        kernel = std::move(variant->idle.back());
        variant->idle.pop_back();
    }
    if (!kernel)
        kernel.reset(driver.clCreateKernel(variant->program.get(), "clscope_measure", nullptr));
    const auto set = [&](cl_uint index, const auto& value) {
        driver.clSetKernelArg(kernel.get(), index, sizeof value, &value);
    };
    if (where.buffer)
        set(0, toWord(where.buffer));
    else
        driver.clSetKernelArgSVMPointer(kernel.get(), 0, fromWord<void*>(where.offset));
    set(1, where.buffer ? where.offset : 0);
    set(2, extent.size);
    set(3, layout.stride);
    set(4, layout.mask);
    set(5, toWord(results.get()));
    const Word bytesAGroup = variant->group == 1 ? 128 << 10 : 8 << 10;
    const std::size_t group = variant->group,
                      groups = std::clamp<Word>(extent.size / bytesAGroup, 1, variant->mostGroups),
                      items = groups * group;
    const SharedEvent measured = side.add(
        [&](cl_command_queue queue, auto... events) {
            return driver.clEnqueueNDRangeKernel(queue, kernel.get(), 1, nullptr, &items, &group, events...);
        },
        ready);
    set(0, Word{0}); // Some drivers keep a kernel's arguments alive.
    if (const std::lock_guard lock(m_mutex); kernel)
        variant->idle.push_back(std::move(kernel));
    if (!measured)
        return reading;

    side.follow(measured, [&] {
        reading.results = side.read({results.get()}, sizeof(session::Sample) + groups * sizeof(Part));
    });
    if (reading.results->empty())
        reading.results = nullptr;
    if (withBytes)
        side.follow(measured, [&] { reading.bytes = side.read(where, extent.size); });
    if (!ready)
        reading.events = {measured, side.latest()};
    return reading;
}

} // namespace clscope::capture
