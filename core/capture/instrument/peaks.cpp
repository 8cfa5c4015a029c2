#include "core/capture/instrument/peaks.h"

#include "core/capture/process_state.h"
#include "core/capture/spare_memory.h"
#include "core/capture/user_cache.h"
#include "core/session/shared_memory.h"

#include <ctime>
#include <map>
#include <mutex>

namespace clscope::capture {
namespace {

/// Every kernel takes the same arguments. `Value` is the type that the device is fastest with.
constexpr const char* peakKernels = R"(
#ifdef IN_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define EIGHT(step) step(0) step(1) step(2) step(3) step(4) step(5) step(6) step(7)
#define START(k) Value x##k = (Value)(get_local_id(0) + k);
#define FINISH data[get_global_id(0)] = x0 + x1 + x2 + x3 + x4 + x5 + x6 + x7;

// 128 operations on a Value a round.
#define MAD(k) x##k = x##k * factor + factor;
#define MADS EIGHT(MAD) EIGHT(MAD) EIGHT(MAD) EIGHT(MAD)
__kernel void arithmetic(__global Value* data, uint rounds) {
    Value factor = (Value)(rounds != 0 ? 0.5f : 0.25f);
    EIGHT(START)
    for (uint round = 0; round < rounds; round++) { MADS MADS }
    FINISH
}

// 128 operations on a Value of integers a round.
#ifdef IN_INTEGERS
#define MIX(k) x##k = (x##k ^ factor) + (Value)(round);
#define MIXES EIGHT(MIX) EIGHT(MIX) EIGHT(MIX) EIGHT(MIX)
__kernel void integers(__global Value* data, uint rounds) {
    Value factor = (Value)(rounds * 0x9e3779b9u);
    EIGHT(START)
    for (uint round = 0; round < rounds; round++) { MIXES MIXES }
    FINISH
}
#endif

// Each work-item reads a Value and writes it back, or reads eight.
__kernel void update(__global Value* data, uint rounds) { data[get_global_id(0)] += (Value)(rounds); }
#define READ(k) x##k += from[k * STEP];
#define FIRST (STEP == 1 ? 8 * get_local_id(0) : get_local_id(0))
__kernel void stream(__global Value* data, uint rounds) {
    __global const Value* from = data + 8 * get_group_id(0) * get_local_size(0) + FIRST;
    EIGHT(START) EIGHT(READ)
    Value sum = x0 + x1 + x2 + x3 + x4 + x5 + x6 + x7;
    if (any(sum == (Value)(-1))) FINISH
}

// Eight reads a round, from the same few KiB.
#define REREAD(space, window) \
    EIGHT(START) \
    for (uint round = 0; round < rounds; round++) { \
        space const Value* from = window + ((STEP == 1 ? 8 * round : get_local_id(0) + 8 * round) & 127); \
        EIGHT(READ) \
    } \
    FINISH
__kernel void cached(__global Value* data, uint rounds) { REREAD(__global, data + get_global_size(0)) }
__kernel void shared(__global Value* data, uint rounds) {
    __local Value window[128 + 8 * STEP];
    for (uint i = get_local_id(0); i < 128 + 8 * STEP; i += get_local_size(0))
        window[i] = data[get_global_size(0) + i];
    barrier(CLK_LOCAL_MEM_FENCE);
    REREAD(__local, window)
}
)";

class PeakMeter {
public:
    PeakMeter(cl_context context, cl_device_id device)
        : m_context(context), m_device(device),
          m_queue(driver.clCreateCommandQueue(context, device, 0, nullptr)),
          m_isCpu(ask<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU),
          m_group(
              std::min<Word>(m_isCpu ? 64 : 128, std::bit_floor(ask<Word>(CL_DEVICE_MAX_WORK_GROUP_SIZE)))),
          m_items(m_group * ask<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS) * (m_isCpu ? 16 : 64)),
          m_width(m_isCpu ? std::clamp<Word>(ask<cl_uint>(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT), 4, 16) : 4),
          m_single(build("-DValue=float" + std::to_string(m_width))) {}

    /// A tenth of a second tells whether the device is less busy than it was.
    Word glanceAtFlops() {
        m_data = makeOwnBuffer(m_context, 256 * m_items);
        return m_queue && m_data ? rate(m_single, "arithmetic", m_items, 128 * m_width, true, 2) : 0;
    }

    /// All zero if there is no room for a buffer that is far larger than the caches.
    twin::Peaks measure() {
        constexpr Word least = 64 << 20;
        const Word bytes =
            std::bit_floor(std::min({Word{512} << 20, ask<Word>(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                                     ask<Word>(CL_DEVICE_GLOBAL_MEM_SIZE) / 8, spareMemory()}));
        m_data = bytes >= std::max(least, 256 * m_items) ? makeOwnBuffer(m_context, bytes) : nullptr;
        const std::array<float, 16> zeros{};
        if (!m_queue || !m_data ||
            driver.clEnqueueFillBuffer(m_queue.get(), m_data.get(), zeros.data(), sizeof zeros, 0, bytes, 0,
                                       nullptr, nullptr) != CL_SUCCESS)
            return {};
        const Word value = m_width * sizeof(float);
        twin::Peaks peaks{.memoryBytes =
                              std::max(rate(m_single, "update", bytes / value, 2 * value, false),
                                       rate(m_single, "stream", bytes / value / 8, 8 * value, false)),
                          .cacheBytes = rate(m_single, "cached", m_items, 8 * value, true)};
        // Where local memory is ordinary memory, timing it would only time how the driver handles barriers.
        peaks.localBytes = ask<cl_device_local_mem_type>(CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL
                               ? rate(m_single, "shared", m_items, 8 * value, true)
                               : peaks.cacheBytes;
        peaks.flops = rate(m_single, "arithmetic", m_items, 128 * m_width, true);
        peaks.integerOperations = rate(build("-DIN_INTEGERS -DValue=uint" + std::to_string(m_width)),
                                       "integers", m_items, 128 * m_width, true);
        if (ask<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG) != 0)
            peaks.doubleFlops = rate(build("-DIN_DOUBLE -DValue=double" + std::to_string(m_width / 2)),
                                     "arithmetic", m_items, 128 * m_width / 2, true);
        return peaks;
    }

private:
    template <typename Value>
    Value ask(cl_device_info query) const {
        return valueAnswer<Value>(driver.clGetDeviceInfo, m_device, query);
    }

    /// A CPU is fastest when each work-item reads a run of its own, and a GPU when neighbours read
    /// neighbours.
    OwnKernel build(const std::string& options) const {
        return {m_context, m_device, peakKernels,
                options + " -w -DSTEP=" + std::to_string(m_isCpu ? 1 : m_group), "arithmetic"};
    }

    /// The best work a second in a few timings, each long enough for the host's clock: not every driver has
    /// device times. A kernel without rounds is launched several times in a row.
    Word rate(const OwnKernel& own, const char* name, Word items, Word workOfRound, bool hasRounds,
              cl_uint wanted = 6) const {
        constexpr Nanoseconds longEnough = 20'000'000;
        const Owned<cl_kernel> kernel(own.kernel ? driver.clCreateKernel(own.program.get(), name, nullptr)
                                                 : nullptr);
        cl_mem data = m_data.get();
        if (!kernel || driver.clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), &data) != CL_SUCCESS)
            return 0;
        double best = 0;
        for (cl_uint rounds = 1, timings = 0; timings < wanted && rounds != 0;) {
            const Nanoseconds start = session::monotonicNow();
            cl_int status = driver.clSetKernelArg(kernel.get(), 1, sizeof rounds, &rounds);
            for (cl_uint launch = 0; launch < (hasRounds ? 1 : rounds); ++launch)
                status |= driver.clEnqueueNDRangeKernel(m_queue.get(), kernel.get(), 1, nullptr, &items,
                                                        &m_group, 0, nullptr, nullptr);
            if ((driver.clFinish(m_queue.get()) | status) != CL_SUCCESS)
                return 0;
            const Nanoseconds time = session::monotonicNow() - start;
            best = std::max(best, 1e9 * static_cast<double>(items * workOfRound) * rounds /
                                      static_cast<double>(time));
            if (time < longEnough)
                rounds *= 2;
            else
                ++timings;
        }
        return static_cast<Word>(best);
    }

    cl_context m_context;
    cl_device_id m_device;
    Owned<cl_command_queue> m_queue;
    bool m_isCpu;
    Word m_group;
    Word m_items; ///< Enough to fill the device.
    Word m_width;
    OwnKernel m_single;
    Owned<cl_mem> m_data;
};

struct KeptPeaks {
    twin::Peaks best;
    Word measuredAt = 0; ///< Seconds since 1970.

    auto fields() { return std::tie(best, best.integerOperations, measuredAt); }
};

/// A busy device only ever measures too low. So the best of each rate is kept, and the device is measured
/// again when a glance finds it faster than that, and each week.
twin::Peaks bestPeaks(const std::string& identity, cl_context context, cl_device_id device) {
    constexpr Word week = 7 * 24 * 3600;
    const UserCache cache("peaks-3");
    const std::string file = UserCache::fileFor(identity);
    KeptPeaks kept = cache.read<KeptPeaks>(file).value_or(KeptPeaks());
    PeakMeter meter(context, device);
    const Word now = std::time(nullptr);
    if (now - kept.measuredAt < week && meter.glanceAtFlops() <= kept.best.flops + kept.best.flops / 8)
        return kept.best;
    twin::Peaks measured = meter.measure();
    std::apply(
        [&](auto&... best) {
            std::apply([&](auto&... rate) { ((best = std::max(best, rate)), ...); }, measured.fields());
        },
        kept.best.fields());
    kept.best.integerOperations = std::max(kept.best.integerOperations, measured.integerOperations);
    if (measured.flops != 0 && measured.memoryBytes != 0)
        cache.write(file, KeptPeaks{kept.best, now});
    return kept.best;
}

struct KnownPeaks {
    std::mutex mutex;
    std::map<std::string, twin::Peaks> byDevice;
};

} // namespace

twin::Peaks peaksOf(cl_context context, cl_device_id device) {
    const std::string identity =
        textAnswer(driver.clGetDeviceInfo, device, CL_DEVICE_NAME) + ", driver " +
        textAnswer(driver.clGetDeviceInfo, device, CL_DRIVER_VERSION) + ", " +
        std::to_string(valueAnswer<cl_uint>(driver.clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS)) +
        " units";
    auto& known = processState<KnownPeaks>();
    const std::lock_guard lock(known.mutex);
    const auto [entry, isNew] = known.byDevice.try_emplace(identity);
    if (isNew)
        entry->second = bestPeaks(identity, context, device);
    return entry->second;
}

} // namespace clscope::capture
