#include "core/capture/sources/cached_binaries.h"

#include "core/capture/connection.h"
#include "core/capture/process_state.h"
#include "core/capture/user_cache.h"

#include <atomic>
#include <random>

namespace clscope::capture {
namespace {

constexpr std::size_t mostRememberedFiles = 8192, mostInMemory = 64;

/// Its name changes whenever a RememberedUnit does.
constexpr std::string_view folderOfSources = "sources-5";
constexpr const char* fileOfMark = "mark";

struct RememberedUnit {
    twin::GivenSource given;
    twin::Expanded expanded;

    auto fields() { return std::tie(given, expanded); }
};

/// Serves a program that builds a binary and loads it at once, even where no file can be written.
struct RememberedSources {
    std::mutex mutex;
    std::map<std::string, std::vector<RememberedUnit>> latest;
};

/// When sources are lost, programs must miss the binaries that they cached under the old mark.
std::uint32_t renewMark(const UserCache& cache) {
    const std::uint32_t mark =
        cache.read<std::uint32_t>(fileOfMark).value_or(std::random_device()() % 1000) + 1;
    cache.write(fileOfMark, mark);
    return mark;
}

std::uint32_t markOfThisRun() {
    static const std::uint32_t mark = [] {
        const UserCache cache(folderOfSources);
        const std::optional<std::uint32_t> kept = cache.read<std::uint32_t>(fileOfMark);
        return kept && !cache.trim(mostRememberedFiles) ? *kept : renewMark(cache);
    }();
    return mark;
}

/// Zeros can tell only a few marks apart, so a program may have binaries from an earlier mark like this one.
std::atomic<bool> markMayRecur = false;

/// A version of only digits and dots may be parsed strictly. Zeros in front of its last number change the
/// text, and none of the numbers.
std::string marked(std::string version) {
    constexpr std::uint32_t mostZeros = 16;
    // What is built from a replaced source, or as another device, must not be found by any other run.
    const std::uint32_t own = settings.runMark;
    if (version.empty() || version.find_first_not_of("0123456789.") != std::string::npos)
        return version + (own != 0 ? " clscope-edit-" + std::to_string(own)
                                   : " clscope-" + std::to_string(markOfThisRun()));
    if (own != 0)
        return version.insert(version.rfind('.') + 1, mostZeros + 1 + own / 2 % mostZeros, '0');
    markMayRecur = true;
    return version.insert(version.rfind('.') + 1, markOfThisRun() % mostZeros + 1, '0');
}

} // namespace

void markVersion(Invocation& call) {
    const bool ofPlatform = call.function == Function::clGetPlatformInfo;
    const cl_uint query = ofPlatform ? CL_PLATFORM_VERSION : CL_DRIVER_VERSION;
    if (!call.asks(query))
        return call.proceed();
    const std::string real = textAnswer(call.below(call.function), call.number(std::size_t{0}), query);
    const std::string version = marked(real);
    // A program that has left no room for the mark gets the driver's own answer.
    if (real.empty() || (call.number(Meaning::Answer) != 0 && call.number(Meaning::Room) <= version.size()))
        return call.proceed();
    call.answerWith(version.c_str(), version.size() + 1);
}

void rememberSourceOfBinary(std::string_view binary, const SourceUnits& built, cl_context context,
                            cl_device_id device) {
    std::vector<RememberedUnit> units;
    for (const auto& unit : built)
        units.push_back({unit->given(), unit->expandedFor(context, device)});
    const std::string file = UserCache::fileFor(binary);
    UserCache(folderOfSources).write(file, units);

    auto& remembered = processState<RememberedSources>();
    const std::lock_guard lock(remembered.mutex);
    if (remembered.latest.size() >= mostInMemory)
        remembered.latest.clear();
    remembered.latest[file] = std::move(units);
}

SourceUnits recallSourceOfBinary(std::string_view binary) {
    const std::string file = UserCache::fileFor(binary);
    std::optional<std::vector<RememberedUnit>> found;
    auto& remembered = processState<RememberedSources>();
    if (const std::lock_guard lock(remembered.mutex); remembered.latest.contains(file))
        found = remembered.latest[file];
    const UserCache cache(folderOfSources);
    if (!found)
        found = cache.read<std::vector<RememberedUnit>>(file);
    if (!found) {
        // An entry without units keeps a binary that never had a source from doing this at every run.
        if (cache.has(file) || markMayRecur) {
            [[maybe_unused]] static const std::uint32_t forNextRun = renewMark(cache);
            cache.write(file, std::vector<RememberedUnit>());
        }
        return {};
    }
    SourceUnits units;
    for (RememberedUnit& unit : *found)
        units.push_back(std::make_shared<SourceUnit>(std::move(unit.given), std::move(unit.expanded)));
    return units;
}

} // namespace clscope::capture
