#include "core/model/skips.h"

namespace clscope::model {
namespace {

std::span<const Skip> skipsEndingAfter(const Model& model, Nanoseconds time) {
    return {std::ranges::partition_point(model.skips,
                                         [time](const Skip& skip) { return skip.to.value_or(never) < time; }),
            model.skips.end()};
}

} // namespace

std::vector<TimeRange> keptParts(const Model& model, TimeRange range) {
    range.to = std::min(range.to, model.end);
    std::vector<TimeRange> parts;
    for (const Skip& skip : skipsEndingAfter(model, range.from)) {
        if (skip.from >= range.to)
            break;
        if (skip.from > range.from)
            parts.push_back({range.from, skip.from});
        range.from = skip.to.value_or(never);
    }
    if (range.from < range.to)
        parts.push_back(range);
    return parts;
}

Nanoseconds keptTime(const Model& model, TimeRange range) {
    Nanoseconds sum = 0;
    for (const TimeRange part : keptParts(model, range))
        sum += part.to - part.from;
    return sum;
}

bool skipsBetween(const Model& model, CallId first, CallId last) {
    const std::span<const Skip> later = skipsEndingAfter(model, model[first].start);
    return !later.empty() && later.front().from <= model[last].start;
}

} // namespace clscope::model
