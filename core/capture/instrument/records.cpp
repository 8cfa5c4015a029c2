#include "core/capture/instrument/records.h"

#include "core/capture/thread_log.h"
#include "core/session/fields.h"

namespace clscope::capture {
namespace {

template <typename... Values>
void putWords(ThreadLog& log, Values... values) {
    (log.put(static_cast<Word>(values)), ...);
}

constexpr std::size_t longestLine = 16 << 10;

void shorten(twin::Line& line) {
    line.text.resize(std::min(line.text.size(), longestLine));
}

void putSite(ThreadLog& log, const twin::Site& site) {
    putWords(log, site.kind, site.bytes, site.alignment, site.line.number, site.line.inProgram);
    log.putBlob(site.line.file);
    log.putBlob(std::string_view(site.line.text).substr(0, longestLine));
    log.putBlob(site.function);
    log.putBlob(site.type);
}

} // namespace

void recordCheckedLaunch(Word command, Word step, const CheckedLaunchRecord& launch) {
    ThreadLog& log = ThreadLog::current();
    putWords(log, command, launch.limits, launch.mayRead, launch.mayWrite, launch.didRead, launch.didWrite,
             step, launch.inspectedItems);
    log.publish(session::Kind::CheckedLaunch);
}

void recordFault(Word command, Word step, twin::Fault fault) {
    for (std::vector<twin::Caller>* callers : {&fault.callers, &fault.otherCallers})
        for (twin::Caller& caller : *callers)
            shorten(caller.line);
    ThreadLog& log = ThreadLog::current();
    const twin::Object& object = fault.object;
    putWords(log, command, fault.kind, fault.argument, fault.item, fault.otherItem, fault.value,
             fault.furthest, fault.raceTraits, fault.pixel[0], fault.pixel[1], fault.pixel[2]);
    putWords(log, object.kind, object.space, object.bytes, object.isArray, object.element.bytes,
             object.element.padding);
    log.putBlob(object.name);
    log.putBlob(object.element.name);
    putSite(log, fault.site);
    putSite(log, fault.other);
    putWords(log, step, fault.stretch);
    session::writeFields(log, fault.callers);
    session::writeFields(log, fault.otherCallers);
    log.publish(session::Kind::KernelFault);
}

void recordCountedLaunch(Word command, twin::Profile profile) {
    for (twin::LineCounts& counts : profile.lines)
        shorten(counts.line);
    ThreadLog& log = ThreadLog::current();
    log.put(command);
    session::writeFields(log, profile);
    log.publish(session::Kind::CountedLaunch);
}

} // namespace clscope::capture
