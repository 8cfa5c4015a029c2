#include "core/capture/sanitizer/zones.h"

#include <random>

namespace clscope::capture {

Word patternShiftFor(Word handle) {
    return (handle * 0x9e3779b97f4a7c15 >> 32) % (patternPeriod / 2);
}

std::string_view patternFor(Word handle, Word size) {
    constexpr Word shifts = patternPeriod / 2, small = 64 << 10;
    const auto make = [](Word bytes) {
        auto* made = new std::string(bytes + shifts, '\0');
        std::minstd_rand random;
        std::generate_n(made->begin(), 2 * shifts,
                        [&] { return static_cast<char>(0x31 + random() / 16 % 14); });
        for (std::size_t done = 2 * shifts; done < made->size(); done *= 2)
            std::copy_n(made->begin(), std::min(done, made->size() - done),
                        made->begin() + static_cast<std::ptrdiff_t>(done));
        return made;
    };
    const Word shift = patternShiftFor(handle);
    if (size <= small) {
        static const std::string* const start = make(small);
        return std::string_view(*start).substr(shift, size);
    }
    static const std::string* const whole = make(largestGuardCheck);
    return std::string_view(*whole).substr(shift, size);
}

std::optional<Damage> Zone::damage() const {
    if (isArmedByThisLaunch)
        arming->written = true;
    if (!after || after->size() < offsetInAfter + size)
        return std::nullopt;
    const std::string_view now = std::string_view(*after).substr(offsetInAfter, size);
    const std::string_view before = copy ? std::string_view(*copy) : pattern;
    if (now == before)
        return std::nullopt;

    // Launches that were enqueued before the damage was seen find it still there, and are not to blame.
    std::string earlier;
    if (arming) {
        arming->spoilt = true;
        if (!arming->written)
            return std::nullopt;
        earlier = std::exchange(arming->damaged, now.substr(0, arming->size));
    }
    const auto changed = [&](Word i) {
        return now[i] != before[i] && (i >= earlier.size() || now[i] != earlier[i]);
    };
    Damage found{0, size};
    while (found.first < size && !changed(found.first))
        ++found.first;
    while (found.end > found.first && !changed(found.end - 1))
        --found.end;
    return found.first < size ? std::optional(found) : std::nullopt;
}

} // namespace clscope::capture
