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
    Word hash, finite, nans, infinities, zeros, firstNan, lastNan, firstInfinity, low, high, sum, hugeSum;
};

constexpr Word mostGroups = 256;
constexpr Word scratchBudget = 512 << 20;
constexpr int hugeShift = 48;

Word resultBytesOf(Word groups) {
    return sizeof(session::Sample) + groups * sizeof(Part);
}

bool isSigned(api::Scalar scalar) {
    using enum api::Scalar;
    return scalar == Char || scalar == Short || scalar == Int || scalar == Long;
}

std::string optionsFor(api::Scalar scalar) {
    if (scalar == api::Scalar::Half)
        return " -DIS_HALF";
    return " -DSCALAR=" + api::ElementType{scalar}.name() +
           (api::isFloating(scalar) ? ""
            : isSigned(scalar)      ? " -DIS_SIGNED"
                                    : " -DIS_UNSIGNED");
}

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

std::pair<session::Statistics, session::RangeRests> Reading::statistics(Word size) const {
    const auto real = [this](Word bits) -> long double {
        return inDoubles ? std::bit_cast<double>(bits)
                         : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    };
    const auto number = [&](Word bits) -> long double {
        if (!scalar || api::isFloating(*scalar))
            return real(bits);
        return isSigned(*scalar) ? static_cast<long double>(static_cast<std::int64_t>(bits)) : bits;
    };
    session::Statistics all{.hash = size};
    long double low = INFINITY, high = -INFINITY, sum = 0;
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
        if (part.finite == 0)
            continue;
        low = std::min(low, number(part.low));
        high = std::max(high, number(part.high));
        sum += real(part.sum) + std::ldexp(real(part.hugeSum), hugeShift);
    }
    all.low = static_cast<double>(low);
    all.high = static_cast<double>(high);
    if (all.finite == 0)
        return {all, {}};
    all.mean = static_cast<double>(std::clamp(sum / all.finite, low, high));
    return {all, {static_cast<std::int64_t>(low - all.low), static_cast<std::int64_t>(high - all.high)}};
}

session::Sample Reading::sample() const {
    return api::valueIn<session::Sample>(*results);
}

/// A work-item's share is bounded too, because llvmpipe silently ends its loops after 65,535 rounds in all.
Word Meter::Variant::groupsFor(Word bytes) const {
    constexpr Word mostForAnItem = 16 << 10, usualForAGroup = 8 << 10;
    const Word usual = group == 1 ? 1 : std::clamp<Word>(bytes / usualForAGroup, 1, mostGroups);
    return std::max(usual, (bytes + group * mostForAnItem - 1) / (group * mostForAnItem));
}

Meter::Variant Meter::build(const VariantKey& key) const {
    cl_device_id device = key.device;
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

    std::string options = "-DGROUP=" + std::to_string(variant.group) +
                          " -DSAMPLES=" + std::to_string(session::Sample().size()) +
                          " -DHUGE_SHIFT=" + std::to_string(hugeShift);
    if (variant.inDoubles)
        options += " -DWITH_DOUBLE";
    if (key.scalar)
        options += optionsFor(*key.scalar);
    if (key.hasRuns)
        options += " -DHAS_RUNS";
    const char* source = measureSource;
    variant.program.reset(driver.clCreateProgramWithSource(m_context, 1, &source, nullptr, nullptr));
    if (variant.program && !buildOwnProgram(variant.program.get(), device, options, "measure"))
        variant.program = nullptr;
    return variant;
}

Meter::Variant* Meter::variantFor(cl_device_id device, const ValueLayout& layout) {
    const VariantKey key{device, layout.runs && layout.isFloating() ? api::Scalar::Float : layout.scalar,
                         layout.runs != nullptr};
    if (const std::lock_guard lock(m_mutex); m_variants.contains(key))
        return &m_variants[key];
    if (ThreadLog::current().callbackDepth > 0) // Building there is undefined.
        return nullptr;
    Variant built = build(key);
    const std::lock_guard lock(m_mutex);
    return &m_variants.try_emplace(key, std::move(built)).first->second;
}

cl_mem Meter::tableOf(const std::vector<ScalarRun>& runs) {
    if (const std::lock_guard lock(m_mutex); m_tables.contains(runs))
        return m_tables[runs].get();
    Owned<cl_mem> table(driver.clCreateBuffer(m_context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                              std::span(runs).size_bytes(),
                                              const_cast<ScalarRun*>(runs.data()), nullptr));
    const std::lock_guard lock(m_mutex);
    return table ? m_tables.try_emplace(runs, std::move(table)).first->second.get() : nullptr;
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
        buffer = makeOwnBuffer(m_context, bytes);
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
    Variant* variant = variantFor(device, layout);
    cl_mem table = layout.runs ? tableOf(*layout.runs) : nullptr;
    if (!variant || !variant->program)
        return {};
    const Word groups = variant->groupsFor(extent.size);
    const std::shared_ptr<_cl_mem> results = borrow(resultBytesOf(std::max(groups, mostGroups)));
    if (!results || (layout.runs && !table))
        return {};
    Reading reading{.borrowed = {results}, .scalar = layout.scalar, .inDoubles = variant->inDoubles};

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
        // PoCL 3.1 crashes when it copies from such an image. Its buffer has the same bytes.
        cl_mem under = object.imageType == CL_MEM_OBJECT_IMAGE1D_BUFFER
                           ? valueAnswer<cl_mem>(driver.clGetImageInfo, where.buffer, CL_IMAGE_BUFFER)
                           : nullptr;
        if (under)
            where.buffer = under;
        if (copy)
            ready = side.add([&](cl_command_queue queue, auto... events) {
                return object.kind == ObjectKind::Image && !under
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
    set(3, toWord(results.get()));
    if (table)
        setOwnArguments(kernel.get(), 4, table, Word{layout.runs->size()}, layout.elementBytes,
                        Word{bytesOf(*layout.scalar)});
    const std::size_t group = variant->group, items = groups * group;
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

    side.follow(measured, [&] { reading.results = side.read({results.get()}, resultBytesOf(groups)); });
    if (reading.results->empty())
        reading.results = nullptr;
    if (withBytes)
        side.follow(measured, [&] { reading.bytes = side.read(where, extent.size); });
    if (!ready)
        reading.events = {measured, side.latest()};
    return reading;
}

} // namespace clscope::capture
