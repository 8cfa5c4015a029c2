#include "core/findings/regions.h"

#include "core/api/opencl.h"
#include "core/findings/wording.h"

namespace clscope::findings {
namespace {

using model::Region;

/// A rectangle of more rows than this counts as all the bytes from its first to its last.
constexpr std::uint64_t maxRuns = 1 << 16;
constexpr std::uint64_t noByte = ~std::uint64_t{0};

/// The region's first byte at or after `position`.
std::uint64_t nextByte(const Region& region, std::uint64_t position) {
    if (position >= region.end())
        return noByte;
    if (position <= region.offset)
        return region.offset;
    const auto step = [](std::uint64_t distance, std::uint64_t pitch, std::uint64_t count) {
        return pitch == 0 ? 0 : std::min(distance / pitch, count - 1);
    };
    const std::uint64_t slice =
        region.offset + step(position - region.offset, region.slicePitch, region.slices) * region.slicePitch;
    const std::uint64_t rowIndex = step(position - slice, region.rowPitch, region.rows);
    const std::uint64_t row = slice + rowIndex * region.rowPitch;
    if (position - row < region.width)
        return position;
    return rowIndex + 1 < region.rows ? row + region.rowPitch : slice + region.slicePitch;
}

template <typename Visit>
void forEachRun(const Region& region, Visit visit) {
    if (region.bytes() == 0)
        return;
    if (region.contiguous() || region.rows > maxRuns || region.slices > maxRuns / region.rows)
        return visit(region.offset, region.end());
    for (std::uint64_t run = 0; run < region.rows * region.slices; ++run)
        visit(region.startOfRun(run), region.startOfRun(run) + region.width);
}

} // namespace

bool overlap(const Region& one, const Region& other) {
    if (one.bytes() == 0 || other.bytes() == 0)
        return false;
    std::uint64_t position = std::max(one.offset, other.offset);
    for (std::uint64_t run = 0; run < maxRuns && position != noByte; ++run) {
        const std::uint64_t candidate = nextByte(one, position);
        position = nextByte(other, candidate);
        if (position == candidate)
            return position != noByte;
    }
    return false;
}

bool covers(const Region& outer, const Region& inner) {
    return outer == inner ||
           (outer.contiguous() && outer.offset <= inner.offset && inner.end() <= outer.end());
}

std::string verbOf(const model::MemoryAccess& access) {
    const std::string verb = writes(access.access) ? "write" : "read";
    return access.certain ? verb + "s" : "may " + verb;
}

void ByteSet::insert(const Region& region) {
    forEachRun(region, [this](std::uint64_t start, std::uint64_t end) {
        auto run = m_runs.upper_bound(start);
        if (run != m_runs.begin() && std::prev(run)->second >= start)
            --run;
        else
            run = m_runs.emplace_hint(run, start, end);
        run->second = std::max(run->second, end);
        for (auto next = std::next(run); next != m_runs.end() && next->first <= run->second;
             next = m_runs.erase(next))
            run->second = std::max(run->second, next->second);
    });
}

std::uint64_t ByteSet::countOf(const Region& region) const {
    std::uint64_t count = 0;
    forEachRun(region, [&](std::uint64_t start, std::uint64_t end) {
        auto run = m_runs.upper_bound(start);
        if (run != m_runs.begin())
            --run;
        for (; run != m_runs.end() && run->first < end; ++run)
            if (run->second > start)
                count += std::min(run->second, end) - std::max(run->first, start);
    });
    return std::min(count, region.bytes());
}

std::span<const model::MemoryAccess> AccessReader::of(CommandId command) {
    const model::LaunchId launch = m_model[command].launch;
    if (!launch || m_model.checkedLaunches.contains(command))
        return m_ofTransfer = accessesOf(m_model, command);
    if (launch != m_launch)
        m_ofLaunch = accessesOf(m_model, command);
    m_launch = launch;
    return m_ofLaunch;
}

HiddenAccess::HiddenAccess(const Model& model) : m_model(model) {
    if (model[ObjectKind::Svm].created == 0)
        return;
    for (const ObjectId id : model.objects.ids())
        if (api::isMemory(model[id].kind) && (model[id].flags & CL_MEM_USE_HOST_PTR) != 0)
            m_hostPointers.push_back(model::Arguments(model, model[id].createdBy).number(Meaning::HostData));
    std::ranges::sort(m_hostPointers);
}

bool HiddenAccess::reaches(ObjectId root) const {
    const model::Object& object = m_model[root];
    if (object.origin != model::Origin::Created || object.kind == ObjectKind::Pipe || object.reachedUnseen)
        return true;
    if (object.kind != ObjectKind::Svm)
        return false;
    // Kernels follow pointers that clSetKernelExecInfo announces, and a buffer can be laid over the memory.
    const auto alias = std::ranges::lower_bound(m_hostPointers, object.address);
    return m_model.callsByFunction[static_cast<std::size_t>(Function::clSetKernelExecInfo)] > 0 ||
           (alias != m_hostPointers.end() && *alias - object.address < object.size);
}

} // namespace clscope::findings
