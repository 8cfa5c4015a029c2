#include "core/capture/instrument/records.h"

#include "core/capture/thread_log.h"
#include "core/twin/faults.h"

namespace clscope::capture {
namespace {

template <typename... Values>
void putWords(ThreadLog& log, Values... values) {
    (log.put(static_cast<Word>(values)), ...);
}

constexpr std::size_t longestLine = 16 << 10;

template <typename Value>
void putFields(ThreadLog& log, Value& value) {
    if constexpr (requires { value.fields(); }) {
        std::apply([&](auto&... field) { (putFields(log, field), ...); }, value.fields());
    } else if constexpr (std::is_same_v<Value, std::string>) {
        log.putBlob(std::string_view(value).substr(0, longestLine));
    } else if constexpr (requires { value.size(); }) {
        if constexpr (requires { value.emplace_back(); })
            log.put(value.size());
        for (auto& item : value)
            putFields(log, item);
    } else {
        putWords(log, value);
    }
}

void putSite(ThreadLog& log, const twin::Site& site) {
    putWords(log, site.kind, site.bytes, site.alignment, site.line.number, site.line.inProgram);
    log.putBlob(site.line.file);
    log.putBlob(std::string_view(site.line.text).substr(0, longestLine));
    log.putBlob(site.function);
    log.putBlob(site.type);
}

} // namespace

void recordCheckedLaunch(Word command, const twin::Twin& twin, const twin::Plan& plan,
                         const twin::Report& report, std::span<const Word> sizes) {
    // Parameters past the 64th count as read and written.
    Word mayRead = 0, mayWrite = 0;
    for (std::size_t i = 0; i < std::min<std::size_t>(twin.uses.size(), 64); ++i) {
        mayRead |= Word{twin.uses[i].reads} << i;
        mayWrite |= Word{twin.uses[i].writes} << i;
    }
    Word limits = plan.everyGroup ? 0 : plan.sample.fuel == 0 ? session::NoGroups : session::SomeGroups;
    limits |= report.flags & (twin::Report::OutOfFuel | twin::Report::OutOfCells) ? session::SomeAccesses : 0;
    limits |= report.flags & twin::Report::OutOfSlots ? session::SomeFaults : 0;
    const Word read = std::bit_cast<Word>(report.read), written = std::bit_cast<Word>(report.written);
    if (limits == 0) { // Every access was seen, except for those that the inspection leaves out.
        for (std::size_t i = 0; i < std::min<std::size_t>(twin.uses.size(), 64); ++i) {
            if (twin.uses[i].isInspected) {
                mayRead &= read | ~(Word{1} << i);
                mayWrite &= written | ~(Word{1} << i);
            }
        }
    }

    ThreadLog& log = ThreadLog::current();
    putWords(log, command, limits, mayRead, mayWrite, read, written);
    log.publish(session::Kind::CheckedLaunch);
    for (const twin::Fault& fault : twin::faultsIn(report, twin, sizes)) {
        const twin::Object& object = fault.object;
        putWords(log, command, fault.kind, fault.argument, fault.item, fault.otherItem, fault.value,
                 fault.furthest, fault.raceTraits, fault.pixel[0], fault.pixel[1], fault.pixel[2]);
        putWords(log, object.kind, object.space, object.bytes, object.isArray, object.element.bytes,
                 object.element.padding);
        log.putBlob(object.name);
        log.putBlob(object.element.name);
        putSite(log, fault.site);
        putSite(log, fault.other);
        log.publish(session::Kind::KernelFault);
    }
}

void recordCountedLaunch(Word command, twin::Profile profile) {
    ThreadLog& log = ThreadLog::current();
    log.put(command);
    putFields(log, profile);
    log.publish(session::Kind::CountedLaunch);
}

} // namespace clscope::capture
