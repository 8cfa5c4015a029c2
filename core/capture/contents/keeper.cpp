#include "core/capture/contents/keeper.h"

#include "core/capture/process_state.h"
#include "core/capture/spare_memory.h"
#include "core/capture/thread_log.h"
#include "core/capture/watcher.h"

#include <list>
#include <mutex>
#include <unordered_map>

namespace clscope::capture {
namespace {

constexpr Word mostInFlight = 256 << 20, mostHeld = 256 << 20;

struct Keeper {
    struct Latest {
        Word object;
        HeldPointer held;
        Word size;
    };

    std::mutex mutex;                    ///< It also guards every HeldBytes.
    std::unordered_map<Word, Word> kept; ///< The hashes that the session has, with their last mention.
    Word prunedAt = 0;
    std::list<Latest> latest; ///< The newest first.
    std::unordered_map<Word, std::list<Latest>::iterator> byObject;
    Word latestBytes = 0;
    Word readOnDemand = 0;

    void forgetWhatMayBeDropped() {
        if (const Word now = mentionTime(); std::exchange(prunedAt, now) != now)
            std::erase_if(kept, [](const auto& entry) { return mayBeDropped(entry.second); });
    }

    void forget(Word object) {
        if (const auto entry = byObject.extract(object)) {
            latestBytes -= entry.mapped()->size;
            countOwnMemory(-static_cast<std::int64_t>(entry.mapped()->size));
            latest.erase(entry.mapped());
        }
    }
};

Word shareOfBudget(Priority priority) {
    const Word budget = settings.contentsBudget;
    const Word reserve = std::min(budget / 4 * 3, std::max<Word>(budget / 4, 64 << 20));
    switch (priority) {
    case Priority::Ordinary: return budget - reserve;
    case Priority::FirstLaunch: return budget - reserve / 3 * 2;
    case Priority::Suspect: return budget - reserve / 2;
    case Priority::Essential:
    case Priority::Chosen: break;
    }
    return budget;
}

bool spend(Word bytes, Priority priority) {
    Word spent = shared->keptContentBytes;
    while (spent + bytes <= shareOfBudget(priority))
        if (shared->keptContentBytes.compare_exchange_weak(spent, spent + bytes))
            return true;
    return false;
}

void keepLatestAtExit(Occasion occasion) {
    if (occasion != Occasion::AtExit)
        return;
    auto& keeper = processState<Keeper>();
    std::unique_lock lock(keeper.mutex);
    const std::list<Keeper::Latest> latest = keeper.latest;
    lock.unlock();
    for (const Keeper::Latest& one : latest)
        keep(one.held, Priority::Essential);
}

} // namespace

bool isReadOnDemand(const Tracked& object) {
    constexpr Word large = 32 << 20;
    return object.kind == ObjectKind::Buffer && object.size > large && object.context &&
           !(object.flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY | CL_MEM_USE_HOST_PTR));
}

bool mayReadOnDemand(Word hash, Word size) {
    auto& keeper = processState<Keeper>();
    const std::lock_guard lock(keeper.mutex);
    if (keeper.kept.contains(hash) || !wantsBytes(size, Priority::Essential) ||
        keeper.readOnDemand + size > 2 * settings.contentsBudget ||
        std::ranges::any_of(keeper.latest,
                            [hash](const Keeper::Latest& one) { return one.held->hash == hash; }))
        return false;
    keeper.readOnDemand += size;
    return true;
}

bool wantsBytes(Word size, Priority priority) {
    const Word inFlight = SideCommands::heldBytes();
    return shared->keptContentBytes + size <= shareOfBudget(priority) && size <= spareMemory() &&
           (inFlight + size <= mostInFlight || inFlight < mostInFlight / 4);
}

void keep(const HeldPointer& held, Priority priority) {
    auto& keeper = processState<Keeper>();
    std::unique_lock lock(keeper.mutex);
    if (!held || !held->bytes)
        return;
    keeper.forgetWhatMayBeDropped();
    const bool isNew = !keeper.kept.contains(held->hash);
    if (isNew && priority != Priority::Chosen && !spend(held->bytes->size(), priority))
        return;
    keeper.kept.try_emplace(held->hash, mentionTime());
    const SideCommands::Bytes bytes = std::exchange(held->bytes, nullptr);
    lock.unlock();

    constexpr std::size_t piece = 4 << 20;
    ThreadLog& log = ThreadLog::current();
    for (std::size_t done = 0; isNew && done < bytes->size(); done += piece) {
        log.putLargeBlob(std::string_view(*bytes).substr(done, piece));
        log.put(held->hash);
        log.put(done);
        log.publish(session::Kind::ContentBytes);
    }
}

Word mentionTime() {
    return shared->eighthsOfCap.load(std::memory_order_relaxed);
}

/// Of the four eighths that are never dropped, two are left for records that have yet to reach the file.
bool mayBeDropped(Word mentioned) {
    return mentionTime() > mentioned + 1;
}

void noteMention(Word hash) {
    if (mentionTime() == 0)
        return;
    auto& keeper = processState<Keeper>();
    const std::lock_guard lock(keeper.mutex);
    keeper.forgetWhatMayBeDropped();
    if (const auto entry = keeper.kept.find(hash); entry != keeper.kept.end())
        entry->second = mentionTime();
}

void holdLatest(Word object, const HeldPointer& held) {
    [[maybe_unused]] static const bool watched = (watchWith(keepLatestAtExit), true);
    auto& keeper = processState<Keeper>();
    const std::lock_guard lock(keeper.mutex);
    keeper.forget(object);
    if (!held->bytes)
        return;
    keeper.latest.push_front({object, held, held->bytes->size()});
    keeper.byObject[object] = keeper.latest.begin();
    keeper.latestBytes += held->bytes->size();
    countOwnMemory(std::ssize(*held->bytes));
    for (const Word most = std::min(mostHeld, spareMemory()); keeper.latestBytes > most;)
        keeper.forget(keeper.latest.back().object);
}

} // namespace clscope::capture
