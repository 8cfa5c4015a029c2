#include "core/capture/contents/keeper.h"

#include "core/capture/process_state.h"
#include "core/capture/thread_log.h"
#include "core/capture/watcher.h"

#include <list>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

namespace clscope::capture {
namespace {

constexpr Word mostInFlight = 256 << 20, mostHeld = 256 << 20;

struct Keeper {
    struct Latest {
        const void* object;
        HeldPointer held;
        Word size;
    };

    std::mutex mutex; ///< It also guards every HeldBytes.
    std::unordered_set<Word> kept;
    std::list<Latest> latest; ///< The newest first.
    std::unordered_map<const void*, std::list<Latest>::iterator> byObject;
    Word latestBytes = 0;

    void forget(const void* object) {
        if (const auto entry = byObject.extract(object)) {
            latestBytes -= entry.mapped()->size;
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
    case Priority::Essential: break;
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

bool wantsBytes(Word size) {
    const Word inFlight = SideCommands::heldBytes();
    return shared->keptContentBytes + size <= settings.contentsBudget &&
           (inFlight + size <= mostInFlight || inFlight < mostInFlight / 4);
}

void keep(const HeldPointer& held, Priority priority) {
    auto& keeper = processState<Keeper>();
    std::unique_lock lock(keeper.mutex);
    if (!held || !held->bytes)
        return;
    const bool isNew = !keeper.kept.contains(held->hash);
    if (isNew && !spend(held->bytes->size(), priority))
        return;
    keeper.kept.insert(held->hash);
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

void holdLatest(const void* object, const HeldPointer& held) {
    [[maybe_unused]] static const bool watched = (watchWith(keepLatestAtExit), true);
    auto& keeper = processState<Keeper>();
    const std::lock_guard lock(keeper.mutex);
    keeper.forget(object);
    if (!held->bytes)
        return;
    keeper.latest.push_front({object, held, held->bytes->size()});
    keeper.byObject[object] = keeper.latest.begin();
    keeper.latestBytes += held->bytes->size();
    while (keeper.latestBytes > mostHeld)
        keeper.forget(keeper.latest.back().object);
}

} // namespace clscope::capture
