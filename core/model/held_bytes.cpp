#include "core/model/held_bytes.h"

#include "core/api/opencl.h"
#include "core/base/error.h"
#include "core/model/accesses.h"
#include "core/model/describe.h"
#include "core/model/details.h"
#include "core/model/launch_numbers.h"
#include "core/model/skips.h"

#include <fmt/core.h>

namespace clscope::model {
namespace {

std::string describeCommand(const Model& model, CommandId command) {
    if (const std::uint64_t number = launchNumberOf(model, command))
        return fmt::format("launch {} of kernel '{}'", formatCount(number), nameOf(model, command));
    const Call& call = model[model[command].call];
    return fmt::format("{} at {}", call.signature().name, formatDuration(call.start));
}

/// The bytes of a root that are still wanted.
class WantedBytes {
public:
    explicit WantedBytes(const Region& region) {
        for (std::uint64_t run = 0; run < region.rows * region.slices; ++run)
            m_pieces[region.startOfRun(run) + region.width] = {region.startOfRun(run), run * region.width};
    }

    bool empty() const { return m_pieces.empty(); }
    std::uint64_t count() const {
        std::uint64_t bytes = 0;
        for (const auto& [end, piece] : m_pieces)
            bytes += end - piece.start;
        return bytes;
    }
    bool reachInto(const Region& region) const {
        const auto next = m_pieces.upper_bound(region.offset);
        return next != m_pieces.end() && next->second.start < region.end();
    }

    /// Those in the region are no longer wanted. `copy` gets each piece's place among the region's packed
    /// bytes, its place in the result, and its size.
    template <typename Copy>
    void take(const Region& region, Copy copy) {
        for (std::uint64_t run = 0; run < region.rows * region.slices; ++run) {
            const std::uint64_t start = region.startOfRun(run), end = start + region.width;
            for (auto next = m_pieces.upper_bound(start);
                 next != m_pieces.end() && next->second.start < end;) {
                const auto [pieceEnd, piece] = *next;
                const std::uint64_t from = std::max(start, piece.start), to = std::min(end, pieceEnd);
                copy(run * region.width + from - start, piece.place + from - piece.start, to - from);
                next = m_pieces.erase(next);
                if (piece.start < from)
                    m_pieces[from] = piece;
                if (to < pieceEnd)
                    m_pieces[pieceEnd] = {to, piece.place + to - piece.start};
            }
        }
    }

private:
    struct Piece {
        std::uint64_t start = 0;
        std::uint64_t place = 0;
    };

    std::map<std::uint64_t, Piece> m_pieces; ///< By their end.
};

/// A damaged session can describe any region.
bool isPlausible(const Region& region) {
    constexpr std::uint64_t mostRuns = 1 << 24, furthest = std::uint64_t{1} << 38;
    return region.width > 0 && region.width < furthest && region.rows <= mostRuns &&
           region.slices <= mostRuns && region.rows * region.slices <= mostRuns && region.offset < furthest &&
           region.rowPitch < furthest && region.slicePitch < furthest;
}

/// Goes back in time from a moment, until it has met each of an object's bytes.
class Gathering {
public:
    Gathering(const Model& model, ObjectId object, const Region& region, Moment moment)
        : m_model(model), m_object(object), m_moment(moment), m_wanted(region),
          m_writes(writesUpTo(model, object, moment)), m_held{std::string(region.bytes(), '\0')} {}

    HeldBytes run() {
        for (const VersionId id : versionsUpTo(m_model, m_object, m_moment) | std::views::reverse) {
            if (m_wanted.empty())
                break;
            requireWritesMeasuredAfter(momentOf(m_model[id]));
            takeFrom(id);
        }
        if (m_wanted.empty())
            return std::move(m_held);
        requireWritesMeasuredAfter({CommandId(0), false});
        const ObjectId root = placementOf(m_model, m_object).root;
        requireNoSkipSince(m_model[root].createdBy);
        m_held.neverWritten = m_wanted.count();
        if (m_held.neverWritten == m_held.bytes.size())
            throw Error(name() + " had not been used by then");
        if (hasInitialData(m_model, root) || m_model[root].reachedUnseen)
            throw Error(fmt::format(
                "only a part of {} had been measured by then, and the rest came from the host", name()));
        return std::move(m_held);
    }

private:
    std::string name() const { return nameOf(m_model, m_object); }

    void requireNoSkipSince(CallId call) const {
        if (skipsBetween(m_model, call, m_model[m_moment.command].call))
            throw Error(fmt::format(
                "what {} held then is not known: a skipped part of the run may have written it", name()));
    }

    void requireWritesMeasuredAfter(Moment earlier) {
        for (; !m_writes.empty() && Moment{m_writes.back().command, true} > earlier;
             m_writes = m_writes.first(m_writes.size() - 1)) {
            const PossibleWrite write = m_writes.back();
            if (outputOf(m_model, write.command, write.object))
                continue;
            for (const MemoryAccess& access : accessesOf(m_model, write.command))
                if (access.object == write.object && api::writes(access.access) &&
                    m_wanted.reachInto(access.region))
                    throw Error(fmt::format(
                        "what {} held then is not known: {} may have written it, and was not measured",
                        name(), describeCommand(m_model, write.command)));
        }
    }

    std::string bytesOf(VersionId id) const {
        const Version& version = m_model[id];
        if (version.command != m_moment.command)
            requireNoSkipSince(m_model[version.command].call);
        if (const StoredBytes* stored = storedBytesOf(m_model, id))
            return stored->read(m_model);
        if (!version.isKnown)
            throw Error(
                fmt::format("what {} held then could not be measured; the session's gaps say why", name()));
        throw Error(fmt::format(
            "of what {} held then, only statistics were kept; record with a --contents-budget above {}",
            name(), formatBytes(m_model.recording.contentsBudget)));
    }

    void takeFrom(VersionId id) {
        const Version& version = m_model[id];
        Region region = regionOf(m_model, version.object);
        if (version.size != region.bytes())
            region = {region.offset + version.offset, version.size};
        if (!isPlausible(region) || !m_wanted.reachInto(region))
            return;
        std::string bytes;
        m_wanted.take(region, [&](std::uint64_t from, std::uint64_t to, std::uint64_t size) {
            if (bytes.empty())
                bytes = bytesOf(id);
            bytes.copy(&m_held.bytes[to], size, from);
        });
    }

    const Model& m_model;
    ObjectId m_object;
    Moment m_moment;
    WantedBytes m_wanted;
    std::span<const PossibleWrite> m_writes; ///< Those that are still to be passed.
    HeldBytes m_held;
};

bool hasDiedBy(const Model& model, ObjectId object, Nanoseconds time) {
    return model[object].destroyedAt < time;
}

} // namespace

HeldBytes heldBytesAt(const Model& model, ObjectId object, Moment moment) {
    const Region region = regionOf(model, object);
    if (!isPlausible(region) || region.bytes() > data::maxArrayBytes)
        throw Error(fmt::format("{} has no size that an array can have", nameOf(model, object)));
    if (moment.isAfter && !model[model[moment.command].call].returned &&
        !outputOf(model, moment.command, object))
        throw Error(describeCommand(model, moment.command) + " never ended");
    return Gathering(model, object, region, moment).run();
}

std::optional<Moment> lastMeasuredMoment(const Model& model, ObjectId object) {
    for (const VersionId id : versionsUpTo(model, object, {}) | std::views::reverse)
        if (overlap(model, model[id].object, object) &&
            !hasDiedBy(model, object, model[model[model[id].command].call].start))
            return momentOf(model[id]);
    return std::nullopt;
}

std::string whyMayHaveChanged(const Model& model, ObjectId object, Moment last) {
    for (const PossibleWrite& write :
         writesUpTo(model, object, {}).subspan(writesUpTo(model, object, last).size()))
        if (overlap(model, write.object, object) &&
            !hasDiedBy(model, object, model[model[write.command].call].start))
            return describeCommand(model, write.command) + " may have written it later, and was not measured";
    const Nanoseconds time = model[model[last.command].call].start;
    if (std::ranges::any_of(model.skips, [&](const Skip& skip) {
            return skip.to.value_or(never) >= time && !hasDiedBy(model, object, skip.from);
        }))
        return "a later part of the run was skipped, and may have written it";
    if (!model.ending && model[object].destroyedAt == never)
        return "the session stops before the program's end, so it may have been written later";
    if (const Object& root = model[placementOf(model, object).root];
        root.reachedUnseen && !(root.flags & CL_MEM_USE_HOST_PTR))
        return "the host, another API or a stored address may have written it later, with no command that "
               "names it";
    return {};
}

std::string describeMoment(const Model& model, Moment moment) {
    return (moment.isAfter ? "after " : "before ") + describeCommand(model, moment.command);
}

} // namespace clscope::model
