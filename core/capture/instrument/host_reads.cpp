#include "core/capture/instrument/host_reads.h"

#include "core/capture/instrument/instrumented.h"
#include "core/capture/spare_memory.h"
#include "core/capture/thread_log.h"
#include "core/capture/tracking/pending_commands.h"
#include "core/session/kernel_notes.h"

namespace clscope::capture {
namespace {

bool takesBytesToHost(const Invocation& call, const Tracked& source) {
    const api::CommandKind kind = call.signature().effect.command;
    return source.kind == ObjectKind::Buffer &&
           (kind == api::CommandKind::Read ||
            (kind == api::CommandKind::Map && call.number(Meaning::MapFlags) == CL_MAP_READ));
}

/// The marks of the words that a region lies in. Offsets count from the start of the object that is read.
struct Marks {
    std::string_view words;
    Word firstWord = 0;
    Word origin = 0;

    /// The first byte from `offset` on that is written, or is not. Past the marks, that is `end`.
    Word next(bool written, Word offset, Word end) const {
        const std::size_t from = (origin + offset) / 4 - firstWord;
        const std::string_view part = words.substr(0, (origin + end + 3) / 4 - firstWord);
        const std::size_t found = part.find(written ? '\1' : '\0', from);
        return found == std::string::npos
                   ? end
                   : std::min(std::max((found + firstWord) * 4, origin + offset) - origin, end);
    }
};

/// An element counts as written if any of it is, since padding never is.
void addUnwritten(const Marks& marks, Word start, Word end, session::UnwrittenRead& found) {
    const Word size = found.elementBytes;
    for (Word at = marks.next(false, start, end); at < end;) {
        const Word written = marks.next(true, at, end);
        const Word first = (at + size - 1) / size * size, last = written / size * size;
        if (first < last) {
            found.first = found.runs++ == 0 ? first : found.first;
            found.end = last;
            found.bytes += last - first;
        }
        at = written < end ? marks.next(false, written, end) : end;
    }
}

} // namespace

bool proceedWithLookAtMap(Invocation& call) {
    PendingCommand& command = *call.tracked->command;
    const TrackedPointer source =
        call.has(Meaning::Source) ? registry().objectOf(call, Meaning::Source) : nullptr;
    const std::shared_ptr<WrittenMap> written =
        source && takesBytesToHost(call, *source) ? writtenMapOf(source) : nullptr;
    const TrackedPointer queue =
        written ? registry().find(toWord(command.queue), ObjectKind::Queue) : nullptr;
    if (!queue || registry().untraced().enqueues())
        return false;
    const api::Region region = api::regionOf(call, api::sourceEnd, [](Meaning) { return api::ImageShape(); });
    const WrittenMap::ForRead map = written->forRead(queue->parts.find<QueueChecks>().get());
    if (!map.map || region.bytes() == 0 || region.offset > source->size || region.end() > source->size ||
        region.end() <= region.offset || (region.end() - region.offset) / 4 > spareMemory())
        return false;
    SideCommands* side = command.addSideCommands(call);
    if (!side)
        return false;
    const Word origin = source->origin, first = (origin + region.offset) / 4,
               end = (origin + region.end() + 3) / 4;
    const SideCommands::Bytes words = side->read({map.map.get(), first}, end - first);
    side->keepAlive(map.map);
    side->conclude([=, token = command.token, rootBytes = source->root().size] {
        // A launch that was not followed may have come to light meanwhile.
        if (words->empty() || written->isWhole())
            return;
        for (const auto& [from, to] : map.missing)
            if (from < end && to > first)
                std::fill(words->data() + std::max(from, first) - first,
                          words->data() + std::min(to, end) - first, '\1');
        if (first == 0 && 4 * end >= rootBytes && words->find('\0') == std::string::npos)
            return written->addAll();
        const WrittenMap::Writer& writer = map.writer;
        session::UnwrittenRead found{.token = token,
                                     .launch = writer.token,
                                     .argument = writer.argument,
                                     .elementBytes = std::max<Word>(writer.elementBytes, 1),
                                     .isScattered = writer.scatters};
        for (Word run = 0; run < region.rows * region.slices; ++run)
            addUnwritten({*words, first, origin}, region.startOfRun(run),
                         region.startOfRun(run) + region.width, found);
        if (found.bytes != 0)
            ThreadLog::current().record(found);
    });
    side->proceed(call);
    return true;
}

} // namespace clscope::capture
