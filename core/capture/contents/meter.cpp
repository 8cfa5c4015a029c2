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

/// Where one of a launch's objects is, and where its results go, in words.
struct MeasuredObject {
    Word offset, size, groups, firstResult;
};

constexpr std::size_t objectsOfLaunch = 4;
constexpr Word mostFetchedGroups = 64;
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
    for (std::size_t at = sizeof(session::Sample); at < results.size; at += sizeof(Part)) {
        const auto part = api::valueIn<Part>(results.bytes().substr(at));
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
    return api::valueIn<session::Sample>(results.bytes());
}

/// A work-item's share is bounded too, because llvmpipe silently ends its loops after 65,535 rounds in all.
Word Meter::Variant::groupsFor(Word bytes) const {
    constexpr Word mostForAnItem = 16 << 10, usualForAGroup = 16 << 10, worthGathering = 4 << 20;
    const Word usual = group == 1 ? 1
                                  : std::clamp<Word>(bytes / usualForAGroup, 1,
                                                     bytes > worthGathering ? mostGroups : mostFetchedGroups);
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
    variant.mostGroups = std::max<Word>(16 * units, 1);

    std::string options = "-DGROUP=" + std::to_string(variant.group) +
                          " -DSAMPLES=" + std::to_string(session::Sample().size()) +
                          " -DHUGE_SHIFT=" + std::to_string(hugeShift);
    if (variant.inDoubles)
        options += " -DWITH_DOUBLE";
    if (key.scalar)
        options += optionsFor(*key.scalar);
    if (key.scalar == api::Scalar::Float)
        options += " -DIS_FLOAT";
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

std::optional<Meter::Job> Meter::prepare(SideCommands& side, cl_device_id device, const Order& order) {
    const auto& [reading, extent, layout, withBytes] = order;
    const Tracked& object = extent.object;
    Variant* variant = variantFor(device, layout);
    cl_mem table = layout.runs ? tableOf(*layout.runs) : nullptr;
    if (!variant || !variant->program || (layout.runs && !table))
        return {};
    *reading = {.scalar = layout.scalar, .inDoubles = variant->inDoubles};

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
            ready = side.add([&, size = extent.size](cl_command_queue queue, auto... events) {
                return object.kind == ObjectKind::Image && !under
                           ? driver.clEnqueueCopyImageToBuffer(queue, where.buffer, copy.get(), origin.data(),
                                                               regionOfImage(where.buffer).data(), 0,
                                                               events...)
                           : driver.clEnqueueCopyBuffer(queue, where.buffer, copy.get(), where.offset, 0,
                                                        size, events...);
            });
        if (!ready)
            return {};
        side.keepAlive(copy);
        where = {copy.get()};
    }
    if (withBytes)
        side.follow(ready, [&] { order.reading->bytes = side.read(where, order.extent.size); });
    Job job{&order, variant, where, table, variant->groupsFor(extent.size)};
    if (variant->group > 1 && job.groups > mostFetchedGroups)
        side.keepAlive(job.scratch = borrow(resultBytesOf(job.groups)));
    return job;
}

template <typename Use>
bool Meter::withKernel(Variant& variant, const char* name, Use use) {
    Owned<cl_kernel> kernel;
    if (const std::lock_guard lock(m_mutex); !variant.idle[name].empty()) {
        kernel = std::move(variant.idle[name].back());
        variant.idle[name].pop_back();
    }
    if (!kernel)
        kernel.reset(driver.clCreateKernel(variant.program.get(), name, nullptr));
    if (!kernel)
        return false;
    const bool added = use(kernel.get());
    const std::lock_guard lock(m_mutex);
    variant.idle[name].push_back(std::move(kernel));
    return added;
}

bool Meter::launch(SideCommands& side, std::span<const Job> jobs) {
    constexpr cl_uint firstObject = 2;
    const Job& first = jobs.front();
    const ResultPlace& results = first.order->reading->results;
    const Word sheet = toWord(results.sheet->buffer.get()), scratch = toWord(first.scratch.get());
    const std::array<std::size_t, 2> group{first.variant->group, 1};
    const auto measure = [&](cl_kernel kernel) {
        std::array<MeasuredObject, objectsOfLaunch> objects{};
        Word groups = 0;
        for (cl_uint i = 0; i < objectsOfLaunch; ++i) {
            const Storage where = i < jobs.size() ? jobs[i].where : Storage();
            if (where.buffer || where.offset == 0)
                setOwnArguments(kernel, firstObject + i, toWord(where.buffer));
            else
                driver.clSetKernelArgSVMPointer(kernel, firstObject + i, fromWord<void*>(where.offset));
            if (i < jobs.size())
                objects[i] = {where.buffer ? where.offset : 0, jobs[i].order->extent.size, jobs[i].groups,
                              scratch != 0 ? 0 : jobs[i].order->reading->results.offset / sizeof(Word)};
            groups = std::max(groups, objects[i].groups);
        }
        if (const ValueLayout& layout = first.order->layout; first.table)
            setOwnArguments(kernel, firstObject + objectsOfLaunch, toWord(first.table),
                            Word{layout.runs->size()}, layout.elementBytes, Word{bytesOf(*layout.scalar)});
        const bool added = setOwnArguments(kernel, 0, scratch != 0 ? scratch : sheet, objects) &&
                           side.addKernel(kernel, std::array{groups * group[0], jobs.size()}, group);
        for (cl_uint i = 0; i < jobs.size(); ++i) // Some drivers keep a kernel's arguments alive.
            setOwnArguments(kernel, firstObject + i, Word{0});
        return added;
    };
    const auto gather = [&](cl_kernel kernel) {
        return setOwnArguments(kernel, 0, sheet, results.offset / sizeof(Word), scratch, first.groups) &&
               side.addKernel(kernel, group, group);
    };
    return withKernel(*first.variant, "clscope_measure", measure) &&
           (scratch == 0 || withKernel(*first.variant, "clscope_gather", gather));
}

void Meter::read(SideCommands& side, cl_device_id device, std::span<const Order> orders) {
    std::vector<Job> jobs;
    Word resultBytes = 0;
    const auto bytesFor = [](const Job& job) { return resultBytesOf(job.scratch ? 1 : job.groups); };
    for (const Order& order : orders) {
        if (std::optional<Job> job = prepare(side, device, order)) {
            resultBytes += bytesFor(*job);
            jobs.push_back(std::move(*job));
        }
    }
    const ResultPlace all = jobs.empty() ? ResultPlace() : side.reserve(resultBytes);
    if (!all.sheet)
        return;
    for (Word offset = all.offset; const Job& job : jobs) {
        job.order->reading->results = {all.sheet, offset, bytesFor(job)};
        offset += bytesFor(job);
    }
    const auto sharing = [](const Job& job) {
        return std::pair(job.variant, job.table || job.scratch ? job.order : nullptr);
    };
    std::ranges::sort(jobs, {}, sharing);
    bool added = true;
    for (std::size_t first = 0, end = 0; first < jobs.size(); first = end) {
        while (end < std::min(jobs.size(), first + objectsOfLaunch) &&
               sharing(jobs[end]) == sharing(jobs[first]))
            ++end;
        added &= launch(side, std::span(jobs).subspan(first, end - first));
    }
    if (!side.fetch(all) || !added)
        for (const Job& job : jobs)
            job.order->reading->results = {};
}

} // namespace clscope::capture
