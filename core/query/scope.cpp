#include "core/query/scope.h"

#include "core/base/error.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

namespace clscope::query {
using namespace model;

TimeRange parseRange(std::string_view text) {
    constexpr double longest = 1e9;
    const auto refuse = [&](std::string_view why) { return Error(fmt::format("--range {}: {}", text, why)); };
    const auto momentIn = [&](std::string_view number, Nanoseconds otherwise) {
        double seconds = 0;
        const auto [end, problem] = std::from_chars(number.data(), number.data() + number.size(), seconds);
        if (!number.empty() && (problem != std::errc() || end != number.data() + number.size() ||
                                !(seconds >= 0 && seconds < longest)))
            throw refuse(fmt::format("'{}' is not a number of seconds", number));
        return number.empty() ? otherwise : std::llround(seconds * 1e9);
    };
    const std::size_t dots = text.find("..");
    if (dots == text.npos)
        throw refuse("write FROM..TO in seconds, such as 1.5..2; either may be left out");
    const TimeRange range{momentIn(text.substr(0, dots), 0), momentIn(text.substr(dots + 2), never)};
    if (range.from >= range.to)
        throw refuse("it must begin before it ends");
    return range;
}

Scope::Scope(const Model& model, TimeRange wanted, Filter passing)
    : range(wanted), filter(std::move(passing)), m_model(model), m_matches(model, filter) {
    if (range.from > model.end)
        throw Error(fmt::format("the range begins at {}, and the session ends at {}",
                                formatDuration(range.from), formatDuration(model.end)));
}

bool Scope::has(CallId call) const {
    return m_model[call].start <= range.to && m_model.endOf(call) >= range.from && m_matches(call);
}

bool Scope::has(CommandId command) const {
    return range.contains(m_model[m_model[command].call].start) && m_matches(command);
}

bool Scope::has(ObjectId object) const {
    return m_model[object].destroyedAt >= range.from && m_model[m_model[object].createdBy].start <= range.to;
}

std::int64_t Scope::peakOf(const Series& series) const {
    return range == TimeRange() ? series.peak().value
                                : series.between(range.from, std::min(range.to, m_model.end)).high;
}

std::string Scope::describe() const {
    const std::string passing = fmt::format("what passes the filter '{}'", filter.text);
    if (range == TimeRange())
        return filter.empty() ? "" : "Only " + passing + '.';
    return fmt::format("Only from {} to {}{}.", formatDuration(range.from),
                       formatDuration(std::min(range.to, m_model.end)),
                       filter.empty() ? "" : ", and only " + passing);
}

} // namespace clscope::query
