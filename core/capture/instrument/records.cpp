#include "core/capture/instrument/records.h"

#include "core/capture/thread_log.h"

namespace clscope::capture {
namespace {

constexpr std::size_t longestLine = 16 << 10;

void shorten(twin::Line& line) {
    line.text.resize(std::min(line.text.size(), longestLine));
}

} // namespace

void recordFault(Word command, Word step, twin::Fault fault) {
    for (std::vector<twin::Caller>* callers : {&fault.callers, &fault.otherCallers})
        for (twin::Caller& caller : *callers)
            shorten(caller.line);
    shorten(fault.site.line);
    shorten(fault.other.line);
    ThreadLog::current().record(session::KernelFault{command, step, std::move(fault)});
}

void recordCountedLaunch(Word command, twin::Profile profile) {
    for (twin::LineCounts& counts : profile.lines)
        shorten(counts.line);
    ThreadLog::current().record(session::CountedLaunch{command, std::move(profile)});
}

} // namespace clscope::capture
