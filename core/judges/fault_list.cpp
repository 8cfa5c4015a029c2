#include "core/judges/fault_list.h"

#include <algorithm>

namespace clscope::judges {
namespace {

std::vector<twin::Caller> callersOf(const Evidence& evidence, std::uint32_t place) {
    std::vector<twin::Caller> callers;
    while ((place = evidence.twin.places[place].caller) != twin::Place::none)
        callers.push_back({evidence.siteAt(place).function, evidence.siteAt(place).line});
    return callers;
}

} // namespace

FaultList::Entry faultOf(std::uint64_t head, std::uint64_t item, std::uint64_t value) {
    using twin::Event;
    return {.kind = static_cast<twin::FaultKind>(Event::kind.in(head)),
            .place = static_cast<std::uint32_t>(Event::place.in(head)),
            .object = static_cast<std::uint32_t>(Event::object.in(head)),
            .item = item,
            .value = static_cast<std::int64_t>(value)};
}

void FaultList::add(const Entry& entry, std::uint64_t furthest) {
    const auto [low, high] = std::minmax(entry.place, entry.otherPlace);
    Kept& kept =
        m_faults.try_emplace({low, high, entry.kind, entry.object, entry.raceTraits}, entry).first->second;
    if (entry.item < kept.first.item)
        kept.first = entry;
    kept.furthest = std::max(
        {kept.furthest, furthest, static_cast<std::uint64_t>(std::max<std::int64_t>(entry.value, 0))});
}

void FaultList::add(const twin::Report& report) {
    for (const twin::ReportedFault& fault : report.faults)
        if (fault.low != 0)
            add(faultOf(fault.key, ~fault.low >> 32, ~(fault.high << 32 | (fault.low & 0xffffffff))),
                fault.furthest);
}

bool FaultList::has(std::initializer_list<twin::FaultKind> kinds) const {
    return std::ranges::any_of(m_faults, [kinds](const auto& entry) {
        return std::ranges::count(kinds, entry.second.first.kind) > 0;
    });
}

std::vector<twin::Fault> FaultList::describe(const Evidence& evidence) const {
    using twin::FaultKind;
    const twin::Twin& twin = evidence.twin;
    std::vector<twin::Fault> faults;
    for (const auto& [key, kept] : m_faults) {
        const Entry& entry = kept.first;
        // A kernel can write anywhere through a pointer that has no bounds.
        if (entry.place >= twin.places.size() || entry.object >= twin.objects.size() ||
            entry.kind < FaultKind::OutOfBounds || entry.kind > twin::lastProbedFault ||
            (entry.kind == FaultKind::Overflow && entry.object == twin::rightOperand))
            continue;
        twin::Fault fault{.kind = entry.kind,
                          .site = evidence.siteAt(entry.place),
                          .object = twin.objects[entry.object],
                          .item = entry.item,
                          .otherItem = entry.otherItem,
                          .value = entry.value,
                          .furthest = kept.furthest,
                          .raceTraits = entry.raceTraits,
                          .callers = callersOf(evidence, entry.place),
                          .stretch = entry.stretch};
        fault.object.bytes = evidence.bytesOf(entry.object);
        if (evidence.argumentOf(entry.object))
            fault.argument = static_cast<int>(entry.object - twin::firstParameterObject);
        if (entry.otherPlace != twin::Place::none) {
            fault.other = evidence.siteAt(entry.otherPlace);
            fault.otherCallers = callersOf(evidence, entry.otherPlace);
        }
        for (std::size_t axis = 0; axis < fault.pixel.size() && entry.kind == FaultKind::OutsideImage; ++axis)
            fault.pixel[axis] =
                twin::pixelBits[axis].in(entry.value) - (twin::pixelBits[axis].largest() + 1) / 2;
        if (fault.site.kind == twin::Site::Kind::SignedArithmetic) {
            auto ofRight = key;
            std::get<3>(ofRight) = twin::rightOperand;
            if (const auto right = m_faults.find(ofRight); right != m_faults.end()) {
                fault.furthest = right->second.first.value;
            } else {
                fault.furthest = entry.value >> 32;
                fault.value = static_cast<std::int32_t>(entry.value);
            }
        }
        faults.push_back(std::move(fault));
    }
    std::ranges::stable_sort(faults, {}, [](const twin::Fault& fault) {
        return (fault.callers.empty() ? fault.site.line : fault.callers.back().line).number;
    });
    return faults;
}

} // namespace clscope::judges
