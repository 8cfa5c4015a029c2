#include "core/query/command_data.h"

#include "core/base/error.h"
#include "core/model/accesses.h"
#include "core/model/describe.h"
#include "core/model/held_bytes.h"
#include "core/model/program_facts.h"

#include <cmath>

namespace clscope::query {
namespace {

class TrendBuilder {
public:
    explicit TrendBuilder(std::size_t count) : m_merged(count / 2000 + 1) {}

    void add(double low, double high, double mean, double nans) {
        if (m_added % m_merged == 0) {
            trend.positions.push_back(static_cast<double>(m_added + 1));
            for (std::vector<double>* values : {&trend.low, &trend.high, &trend.mean, &trend.nans})
                values->push_back(NAN);
        }
        ++m_added;
        trend.low.back() = std::fmin(trend.low.back(), low);
        trend.high.back() = std::fmax(trend.high.back(), high);
        if (std::isnan(trend.mean.back()))
            trend.mean.back() = mean;
        trend.nans.back() = std::fmax(trend.nans.back(), nans);
    }

    Trend trend;

private:
    std::size_t m_merged;
    std::size_t m_added = 0;
};

bool coversAll(const model::Version& version) {
    return version.isKnown && !version.isPart;
}

bool holdsTheSame(const model::Model& model, model::VersionId earlier, model::VersionId later) {
    if (coversAll(model[earlier]) && coversAll(model[later]))
        return model[earlier].statistics.hash == model[later].statistics.hash;
    return model[later].isInput && lastWriterOf(model, earlier) == lastWriterOf(model, later);
}

void addField(Trend& trend, std::string_view bytes, std::uint64_t elementBytes,
              const data::ElementTable::Column& field) {
    data::Extremes extremes;
    data::Number sum = 0;
    double finite = 0, nans = 0;
    for (std::uint64_t at = 0; at + elementBytes <= bytes.size(); at += elementBytes) {
        const auto value = static_cast<double>(data::load(field.scalar, &bytes[at + field.offset]));
        nans += std::isnan(value) ? 1 : 0;
        if (!std::isfinite(value))
            continue;
        extremes.include({value, value});
        sum += value;
        ++finite;
    }
    trend.low.push_back(finite > 0 ? extremes.low : NAN);
    trend.high.push_back(finite > 0 ? extremes.high : NAN);
    trend.mean.push_back(finite > 0 ? static_cast<double>(sum / finite) : NAN);
    trend.nans.push_back(nans);
}

} // namespace

std::vector<Datum> dataOf(const model::Model& model, model::CommandId command) {
    std::vector<Datum> data;
    const model::LaunchId launch = model[command].launch;
    const std::vector<model::KernelParameter> parameters =
        launch ? parametersOf(model, model[launch].kernelObject) : std::vector<model::KernelParameter>();
    for (const model::MemoryAccess& access : accessesOf(model, command))
        data.push_back({static_cast<std::size_t>(access.kernelArgument) < parameters.size()
                            ? parameters[access.kernelArgument].name
                            : "",
                        access.object, versionBefore(model, command, access.object),
                        versionAfter(model, command, access.object)});
    for (Datum& datum : data)
        if (datum.name.empty())
            datum.name = nameOf(model, datum.object);
    if (launch)
        for (model::NamedNumber& number : numbersOf(model, launch))
            data.push_back({.name = number.name, .number = std::move(number)});
    return data;
}

std::vector<Held> changesOf(const model::Model& model, model::ObjectId object) {
    std::vector<Held> changes;
    for (const model::VersionId id : historyOf(model, object)) {
        if (model[id].isInput && !isWritten(model, id))
            continue;
        if (changes.empty() || !holdsTheSame(model, changes.back().fullest, id))
            changes.push_back({id, id});
        else if (const model::Version& known = model[changes.back().fullest];
                 coversAll(model[id]) && !(coversAll(known) && known.scalar))
            changes.back().fullest = id;
    }
    return changes;
}

std::size_t changesUpTo(const model::Model& model, std::span<const Held> changes, model::Moment moment) {
    return std::ranges::upper_bound(changes, moment, {},
                                    [&](const Held& held) { return momentOf(model[held.first]); }) -
           changes.begin();
}

Trend trendOf(const model::Model& model, std::span<const Held> changes) {
    TrendBuilder builder(changes.size());
    for (const Held& held : changes) {
        const model::Version& version = model[held.fullest];
        const session::Statistics& numbers = version.statistics;
        if (version.isKnown && numbers.finite > 0)
            builder.add(numbers.low, numbers.high, numbers.mean, static_cast<double>(numbers.nans));
        else
            builder.add(NAN, NAN, NAN, version.isKnown ? static_cast<double>(numbers.nans) : 0);
    }
    return std::move(builder.trend);
}

Trend trendOf(const model::Model& model, std::span<const Held> changes, std::uint64_t elementBytes,
              const data::ElementTable::Column& field, const std::stop_token& stop) {
    constexpr std::uint64_t mostBytes = 256 << 20, mostVersions = 2000;
    std::vector<std::size_t> kept;
    for (std::size_t index = 0; index < changes.size(); ++index)
        if (storedBytesOf(model, changes[index].fullest))
            kept.push_back(index);
    Trend trend;
    if (kept.empty())
        return trend;
    const model::ObjectId object = model[changes.front().first].object;
    const std::size_t count = std::min<std::uint64_t>(
        kept.size(),
        std::clamp<std::uint64_t>(mostBytes / (regionOf(model, object).bytes() + 1), 2, mostVersions));
    for (std::size_t step = 0; step < count && !stop.stop_requested(); ++step) {
        const std::size_t index = kept[step * (kept.size() - 1) / std::max<std::size_t>(count - 1, 1)];
        try {
            addField(trend, heldBytesAt(model, object, momentOf(model[changes[index].fullest])).bytes,
                     elementBytes, field);
        } catch (const Error&) {
            continue; // Only a part of it was kept.
        }
        trend.positions.push_back(static_cast<double>(index + 1));
    }
    return trend;
}

Trend trendOf(const model::Model& model, std::span<const model::CommandId> launches, const std::string& name,
              const std::stop_token& stop) {
    TrendBuilder builder(launches.size());
    model::LaunchId previous;
    double value = NAN;
    for (const model::CommandId launch : launches) {
        if (stop.stop_requested())
            break;
        if (model[launch].launch != previous) {
            previous = model[launch].launch;
            const std::vector<model::NamedNumber> numbers = numbersOf(model, previous);
            const auto number = std::ranges::find(numbers, name, &model::NamedNumber::name);
            value = number != numbers.end() && std::isfinite(number->value)
                        ? static_cast<double>(number->value)
                        : NAN;
        }
        builder.add(value, value, value, 0);
    }
    return std::move(builder.trend);
}

} // namespace clscope::query
