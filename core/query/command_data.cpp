#include "core/query/command_data.h"

#include "core/model/accesses.h"
#include "core/model/describe.h"
#include "core/model/program_facts.h"

#include <cmath>

namespace clscope::query {
namespace {

class TrendBuilder {
public:
    explicit TrendBuilder(std::size_t count) : m_merged(count / 2000 + 1) {}

    void add(double low, double high, double nans) {
        if (m_added++ % m_merged == 0) {
            trend.positions.push_back(static_cast<double>(m_added));
            for (std::vector<double>* values : {&trend.low, &trend.high, &trend.nans})
                values->push_back(NAN);
        }
        trend.low.back() = std::fmin(trend.low.back(), low);
        trend.high.back() = std::fmax(trend.high.back(), high);
        trend.nans.back() = std::fmax(trend.nans.back(), nans);
        trend.changes |= low != trend.low.front() || high != trend.high.front();
    }

    Trend trend;

private:
    std::size_t m_merged;
    std::size_t m_added = 0;
};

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

Trend trendOf(const model::Model& model, model::ObjectId object) {
    const std::span<const model::VersionId> history = historyOf(model, object);
    TrendBuilder builder(history.size());
    for (const model::VersionId id : history) {
        const session::Statistics& numbers = model[id].statistics;
        const bool counts = model[id].isKnown && isWritten(model, id);
        const bool hasRange = counts && numbers.finite > 0;
        builder.add(hasRange ? numbers.low : NAN, hasRange ? numbers.high : NAN,
                    counts ? static_cast<double>(numbers.nans) : 0);
    }
    return std::move(builder.trend);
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
        builder.add(value, value, 0);
    }
    return std::move(builder.trend);
}

} // namespace clscope::query
