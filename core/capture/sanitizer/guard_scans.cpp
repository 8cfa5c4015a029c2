#include "core/capture/sanitizer/guard_scans.h"

#include "core/capture/thread_log.h"

#include <bit>

// The kernel that scans guards is built once a context has made 128 launches. A launch whose bounds are
// checked by its twin needs no scan.

namespace clscope::capture {
namespace {

constexpr std::size_t zonesOfScan = 16;
constexpr Word sliceBytes = 4096;

/// A group takes one slice of one zone, and leaves its first changed byte and the one after its last. Two
/// zones in a row are of one buffer.
constexpr const char* scanSource = R"(
typedef struct { ulong offset; uint size, shift, firstResult, unused; } Zone;
typedef struct { Zone of[16]; } Zones;

kernel void clscope_scan_guards(global const uchar* pattern, global uint2* results, Zones zones,
                                global uchar* a, global uchar* b, global uchar* c, global uchar* d,
                                global uchar* e, global uchar* f, global uchar* g, global uchar* h) {
    local uint first, end;
    const uint which = get_group_id(1), from = get_group_id(0) * SLICE;
    const Zone zone = zones.of[which];
    global uchar* guard = (which < 8 ? (which < 4 ? (which < 2 ? a : b) : which < 6 ? c : d)
                                     : which < 12 ? (which < 10 ? e : f) : which < 14 ? g : h) + zone.offset;
    if (get_local_id(0) == 0)
        first = ~0u, end = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint differs = 0;
    for (uint round = 0; round < SLICE / GROUP; round++) {
        const uint at = from + round * GROUP + get_local_id(0);
        if (at < zone.size)
            differs |= guard[at] ^ pattern[(zone.shift + at) % PERIOD];
    }
    for (uint at = from + get_local_id(0); differs != 0 && at < min(from + SLICE, zone.size); at += GROUP) {
        if (guard[at] != pattern[(zone.shift + at) % PERIOD]) {
            guard[at] = pattern[(zone.shift + at) % PERIOD];
            atomic_min(&first, at);
            atomic_max(&end, at + 1);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0 && from < zone.size)
        results[zone.firstResult + get_group_id(0)] = (uint2)(first, end);
}
)";

struct ScannedZone {
    cl_ulong offset = 0;
    cl_uint size = 0, shift = 0, firstResult = 0, unused = 0;
};
using SliceDamage = std::array<cl_uint, 2>;

Word slicesOf(const Zone& zone) {
    return (zone.size + sliceBytes - 1) / sliceBytes;
}

} // namespace

bool GuardScanner::isReadyOn(cl_device_id device) {
    constexpr Word worthBuilding = 128;
    // Where a buffer can be on several devices, writing its guard from one would move all of it.
    if (m_isReady || ThreadLog::current().callbackDepth > 0 || ++m_launches != worthBuilding ||
        valueAnswer<cl_uint>(driver.clGetContextInfo, m_context, CL_CONTEXT_NUM_DEVICES) != 1)
        return m_isReady;
    m_group = std::bit_floor(std::clamp<Word>(
        valueAnswer<Word>(driver.clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE), 1, 256));
    m_own = OwnKernel(m_context, device, scanSource,
                      "-w -DGROUP=" + std::to_string(m_group) + " -DSLICE=" + std::to_string(sliceBytes) +
                          " -DPERIOD=" + std::to_string(patternPeriod),
                      "clscope_scan_guards");
    m_pattern.reset(driver.clCreateBuffer(m_context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, patternPeriod,
                                          const_cast<char*>(patternFor(0, patternPeriod).data()), nullptr));
    return m_isReady = m_own.kernel && m_pattern &&
                       valueAnswer<Word>(driver.clGetKernelWorkGroupInfo, m_own.kernel.get(), device,
                                         CL_KERNEL_WORK_GROUP_SIZE) >= m_group;
}

bool GuardScanner::launch(SideCommands& side, std::span<Zone* const> zones, const ResultPlace& results,
                          Word& offset) {
    constexpr cl_uint firstBuffer = 3;
    Owned<cl_kernel> kernel;
    if (const std::lock_guard lock(m_mutex); !m_idle.empty()) {
        kernel = std::move(m_idle.back());
        m_idle.pop_back();
    }
    const bool isNew = !kernel;
    if (isNew)
        kernel.reset(driver.clCreateKernel(m_own.program.get(), "clscope_scan_guards", nullptr));
    const auto clearBuffers = [&](std::size_t count) {
        for (cl_uint i = 0; i < count; ++i)
            setOwnArguments(kernel.get(), firstBuffer + i, Word{0});
    };
    clearBuffers(isNew ? zonesOfScan / 2 : 0);
    std::array<ScannedZone, zonesOfScan> table{};
    Word mostSlices = 0;
    for (cl_uint i = 0; Zone * zone : zones) {
        zone->scanned = {results.sheet, offset, slicesOf(*zone) * sizeof(SliceDamage)};
        table[i] = {zone->where.offset, static_cast<cl_uint>(zone->size),
                    static_cast<cl_uint>(zone->patternShift),
                    static_cast<cl_uint>(offset / sizeof(SliceDamage))};
        offset += zone->scanned.size;
        mostSlices = std::max(mostSlices, slicesOf(*zone));
        if (i++ % 2 == 0)
            setOwnArguments(kernel.get(), firstBuffer + i / 2, toWord(zone->where.buffer));
    }
    const bool added = setOwnArguments(kernel.get(), 0, toWord(m_pattern.get()),
                                       toWord(results.sheet->buffer.get()), table) &&
                       side.addKernel(kernel.get(), std::array{mostSlices * m_group, zones.size()},
                                      std::array<std::size_t, 2>{m_group, 1});
    clearBuffers(zones.size() / 2); // Some drivers keep a kernel's arguments alive.
    if (const std::lock_guard lock(m_mutex); kernel)
        m_idle.push_back(std::move(kernel));
    return added;
}

bool GuardScanner::scan(SideCommands& side, std::span<Zone* const> zones) {
    Word slices = 0;
    for (const Zone* zone : zones)
        slices += slicesOf(*zone);
    const ResultPlace results = side.reserve(slices * sizeof(SliceDamage));
    bool added = results.sheet != nullptr;
    Word offset = results.offset;
    for (std::size_t first = 0; added && first < zones.size(); first += zonesOfScan)
        added =
            launch(side, zones.subspan(first, std::min(zonesOfScan, zones.size() - first)), results, offset);
    if (added && side.fetch(results))
        return true;
    for (Zone* zone : zones)
        zone->scanned = {};
    return false;
}

std::optional<Damage> scannedDamage(const Zone& zone) {
    Damage found{zone.size, 0};
    for (std::string_view rest = zone.scanned.bytes(); !rest.empty();
         rest.remove_prefix(sizeof(SliceDamage))) {
        const auto [first, end] = api::valueIn<SliceDamage>(rest);
        found = {std::min<Word>(found.first, first), std::max<Word>(found.end, end)};
    }
    // The first scan after a read that saw damage finds that too.
    const bool wasDamaged = !std::exchange(zone.arming->damaged, {}).empty();
    return found.end > 0 && zone.arming->written && !wasDamaged ? std::optional(found) : std::nullopt;
}

} // namespace clscope::capture
