#include "core/compare/data_trace.h"

#include "core/api/opencl.h"
#include "core/base/words.h"
#include "core/data/struct_comparison.h"
#include "core/model/details.h"
#include "core/model/launch_numbers.h"
#include "core/model/program_facts.h"

#include <fmt/core.h>

#include <cmath>

namespace clscope::compare {
namespace {

using model::Version;
using Memory = DataTrace::Memory;

bool isWithin(double value, double expected, data::Tolerance tolerance) {
    return value == expected || (std::isnan(value) && std::isnan(expected)) ||
           (std::isfinite(expected) &&
            std::abs(value - expected) <= tolerance.absolute + tolerance.relative * std::abs(expected));
}

bool isNormalized(const model::ImageDetails& image) {
    constexpr std::array<std::uint32_t, 4> types{CL_UNORM_INT8, CL_UNORM_INT16, CL_SNORM_INT8,
                                                 CL_SNORM_INT16};
    return std::ranges::count(types, image.channelType) > 0;
}

/// How two versions differ. The text is empty unless they are known to.
struct Mismatch {
    std::string text;
    std::optional<double> largest;
    bool isUndecided = false;
};

class LaunchComparer {
public:
    LaunchComparer(const DataTrace& first, const DataTrace& second, std::optional<data::Tolerance> tolerance)
        : m_traces{&first, &second}, m_tolerance(tolerance) {}

    std::string undecided; ///< The first parameter of which it can't be told.

    std::optional<FirstDifference> compare(const DataTrace::Launch& first, const DataTrace::Launch& second) {
        // The tolerance is for rounding. With other arguments, any difference is a real one.
        std::vector<std::string> inputs = differingNumbers(first, second);
        const std::optional<data::Tolerance> tolerance = inputs.empty() ? m_tolerance : data::Tolerance();
        const std::vector<Pair> pairs = pairsOf(first, second);
        for (const auto& [one, other] : pairs) {
            if (!one->after && !other->after)
                continue;
            const Mismatch output = mismatchOf({one, other}, true, tolerance);
            if (output.isUndecided && undecided.empty())
                undecided = one->parameter;
            if (output.text.empty())
                continue;
            FirstDifference found{first.kernel,
                                  first.number,
                                  one->parameter,
                                  {first.command, second.command},
                                  {first.device, second.device},
                                  output.text,
                                  {},
                                  output.largest};
            for (const Pair& pair : pairs) {
                const Mismatch input =
                    pair[0]->wasWritten ? mismatchOf(pair, false, m_tolerance) : Mismatch();
                if (!input.text.empty())
                    inputs.push_back(pair[0]->parameter);
                found.areInputsKnown = found.areInputsKnown && !input.isUndecided;
            }
            found.inputs = joined(inputs);
            return found;
        }
        return std::nullopt;
    }

private:
    using Pair = std::array<const Memory*, 2>;

    /// By name, and what is left by position: an edit may have renamed or moved a parameter.
    std::vector<Pair> pairsOf(const DataTrace::Launch& first, const DataTrace::Launch& second) {
        std::vector<Pair> pairs;
        std::array<std::vector<const Memory*>, 2> left;
        for (const Memory& one : first.memory) {
            if (const auto other = std::ranges::find(second.memory, one.parameter, &Memory::parameter);
                other != second.memory.end())
                pairs.push_back({&one, &*other});
            else
                left[0].push_back(&one);
        }
        for (const Memory& other : second.memory)
            if (std::ranges::count(first.memory, other.parameter, &Memory::parameter) == 0)
                left[1].push_back(&other);
        for (std::size_t side = 0; side < 2; ++side) {
            for (std::size_t i = 0; i < left[side].size(); ++i) {
                if (left[0].size() != left[1].size() && left[side][i]->after)
                    undecided = left[side][i]->parameter;
                else if (left[0].size() == left[1].size() && side == 0)
                    pairs.push_back({left[0][i], left[1][i]});
            }
        }
        return pairs;
    }

    static std::vector<std::string> differingNumbers(const DataTrace::Launch& first,
                                                     const DataTrace::Launch& second) {
        std::vector<std::string> differing;
        for (const model::NamedNumber& number : first.numbers) {
            const auto other = std::ranges::find(second.numbers, number.name, &model::NamedNumber::name);
            const data::Tolerance rounding{0, api::isFloating(number.scalar) ? 1e-5 : 0};
            if (other != second.numbers.end() &&
                !isWithin(static_cast<double>(other->value), static_cast<double>(number.value), rounding))
                differing.push_back(fmt::format("{} ({} and {})", number.name,
                                                data::formatNumber(number.scalar, number.value),
                                                data::formatNumber(other->scalar, other->value)));
        }
        return differing;
    }

    Mismatch mismatchOf(Pair memory, bool ofOutput, std::optional<data::Tolerance> tolerance) const {
        const std::array versions{ofOutput ? memory[0]->after.value_or(memory[0]->before) : memory[0]->before,
                                  ofOutput ? memory[1]->after.value_or(memory[1]->before)
                                           : memory[1]->before};
        if (!tolerance && memory[0]->isNormalized)
            tolerance = {.absolute = 1};
        const auto isUnchanged = [&](std::size_t side) {
            return versions[side].statistics.hash == memory[side]->before.statistics.hash;
        };
        if (versions[0].statistics.hash == versions[1].statistics.hash &&
            versions[0].size == versions[1].size)
            return {};
        // What it found there may be data that differs, or a part that nothing has written.
        if (ofOutput && isUnchanged(0) && isUnchanged(1)) {
            const Mismatch found =
                memory[0]->wasWritten ? mismatchOf(memory, false, m_tolerance) : Mismatch();
            return {.isUndecided = found.isUndecided || !found.text.empty()};
        }
        if (versions[0].size != versions[1].size)
            return {fmt::format("it has {} in one and {} in the other", formatBytes(versions[0].size),
                                formatBytes(versions[1].size))};
        std::optional<std::string> first = m_traces[0]->bytesOf(versions[0]),
                                   second = first ? m_traces[1]->bytesOf(versions[1]) : std::nullopt;
        if (!second)
            return mismatchOfStatistics(versions, tolerance);
        const model::Interpretation& shown = *memory[0]->interpretation;
        if (ofOutput && memory[0]->before.statistics.hash != memory[1]->before.statistics.hash)
            ignoreUntouched(memory, *first, *second,
                            versions[0].scalar ? api::bytesOf(*versions[0].scalar) : 1);
        const std::array arrays{std::make_shared<const data::Array>(shown.arrayOf(std::move(*first))),
                                std::make_shared<const data::Array>(shown.arrayOf(std::move(*second)))};
        const data::Agreement agreement =
            shown.type.isStruct()
                ? data::compareStructs(*arrays[1], *arrays[0], shown.type.layout, tolerance)
                : data::compare(arrays[1], arrays[0],
                                tolerance ? *tolerance
                                          : data::suggestedTolerance(arrays[0]->type.scalar, *arrays[0]));
        return agreement.equal ? Mismatch() : Mismatch{agreement.text, agreement.largestDifference};
    }

    /// What the launch left alone in both sessions is not its doing, and may never have been written.
    void ignoreUntouched(Pair memory, const std::string& first, std::string& second, std::size_t step) const {
        const std::optional<std::string> firstBefore = m_traces[0]->bytesOf(memory[0]->before),
                                         secondBefore = m_traces[1]->bytesOf(memory[1]->before);
        if (!firstBefore || !secondBefore || firstBefore->size() != first.size() ||
            secondBefore->size() != first.size())
            return;
        for (std::size_t at = 0; at + step <= first.size(); at += step)
            if (first.compare(at, step, *firstBefore, at, step) == 0 &&
                second.compare(at, step, *secondBefore, at, step) == 0)
                first.copy(&second[at], step, at);
    }

    /// The hashes differ. Statistics can show that this is more than rounding, but never that it is not.
    static Mismatch mismatchOfStatistics(const std::array<Version, 2>& versions,
                                         std::optional<data::Tolerance> given) {
        const session::Statistics &first = versions[0].statistics, &second = versions[1].statistics;
        const bool mayRound = versions[0].scalar && (api::isFloating(*versions[0].scalar) || given);
        const data::Tolerance tolerance =
            given.value_or(data::Tolerance{1e-4 * std::max(std::abs(first.low), std::abs(first.high)), 1e-4});
        const bool agree =
            mayRound && given != data::Tolerance() && first.nans == second.nans &&
            first.infinities == second.infinities && isWithin(second.low, first.low, tolerance) &&
            isWithin(second.high, first.high, tolerance) && isWithin(second.mean, first.mean, tolerance);
        return {agree ? ""
                      : fmt::format("its bytes were not kept, but it has {} in one and {} in the other",
                                    describeStatistics(versions[0]), describeStatistics(versions[1])),
                std::nullopt, agree};
    }

    std::array<const DataTrace*, 2> m_traces;
    std::optional<data::Tolerance> m_tolerance;
};

} // namespace

const DataTrace::Launch* DataTrace::find(std::string_view kernel, std::uint64_t number) const {
    const auto found = std::ranges::find_if(
        launches, [&](const Launch& launch) { return launch.number == number && launch.kernel == kernel; });
    return found == launches.end() ? nullptr : &*found;
}

std::optional<std::string> DataTrace::bytesOf(const Version& version) const {
    const auto stored = bytes.find(version.statistics.hash);
    if (stored == bytes.end() || stored->second.size != version.size)
        return std::nullopt;
    return stored->second.read(*largeBlobs);
}

std::optional<std::string> DataTrace::bytesOf(const Launch& launch, std::string_view parameter,
                                              bool isAfter) const {
    const auto memory = std::ranges::find(launch.memory, parameter, &Memory::parameter);
    return memory == launch.memory.end()
               ? std::nullopt
               : bytesOf(isAfter ? memory->after.value_or(memory->before) : memory->before);
}

std::shared_ptr<const DataTrace> dataTraceOf(const model::Model& model) {
    if (!model.recording.contents)
        return nullptr;
    auto trace = std::make_shared<DataTrace>(
        DataTrace{.isWhole = model.ending && model.ending->droppedCalls == 0 &&
                             std::ranges::none_of(model.skips, &model::Skip::calls),
                  .bytes = model.contents.bytes,
                  .largeBlobs = model.largeBlobs});
    const std::vector<std::uint64_t> numbers = launchNumbers(model);
    std::map<std::pair<model::KernelId, model::ObjectId>, std::shared_ptr<const model::Interpretation>>
        interpretations;
    std::map<model::ObjectId, std::shared_ptr<const std::vector<twin::Source>>> sources;
    for (const model::CommandId id : model.commands.ids()) {
        const model::LaunchId row = model[id].launch;
        if (!row || !model[row].kernel)
            continue;
        const model::Kernel& kernel = model[model[row].kernel];
        DataTrace::Launch launch{
            kernel.name, numbers[id.index()],
            id,          deviceOf(model, queueOf(model, model[id].queue).device).text(CL_DEVICE_NAME),
            {},          numbersOf(model, row)};
        auto& source = sources[model[model[row].kernelObject].parent];
        if (!source)
            source =
                std::make_shared<const std::vector<twin::Source>>(sourcesOf(model, model[row].kernelObject));
        launch.source = source;
        bool isMeasured = model[id].accepted && launch.number > 0 && numbersAreOfWholeRun(model, id);
        const std::vector<model::KernelParameter> parameters = parametersOf(model, model[row].kernelObject);
        for (std::size_t index = 0; const model::Binding& binding : bindingsOf(model, row)) {
            const std::string name = index < parameters.size() ? parameters[index].name : "";
            ++index;
            if (!binding.object || !api::isMemory(model[binding.object].kind))
                continue;
            const model::VersionId before = versionBefore(model, id, binding.object),
                                   after = outputOf(model, id, binding.object);
            isMeasured &= (before ? model[before].isKnown : bool(after)) && (!after || model[after].isKnown);
            if (!isMeasured)
                break;
            auto& interpretation = interpretations[{model[row].kernel, binding.object}];
            if (!interpretation)
                interpretation = std::make_shared<const model::Interpretation>(
                    interpretationOf(model, after ? after : before));
            launch.memory.push_back({name.empty() ? fmt::format("argument {}", index - 1) : name,
                                     before ? model[before] : Version(),
                                     after ? std::optional(model[after]) : std::nullopt,
                                     !after || (before && isWritten(model, before)),
                                     isNormalized(imageOf(model, binding.object)), interpretation});
        }
        if (isMeasured)
            trace->launches.push_back(std::move(launch));
        else if (model[id].accepted)
            ++trace->unmeasured;
    }
    return trace;
}

std::string FirstDifference::describe() const {
    const std::string where =
        devices[0] == devices[1] ? "" : fmt::format(" It ran on {} and on {}.", devices[0], devices[1]);
    return fmt::format(
        "The data first differs after launch {} of kernel '{}', in {}: {}. {}{}", formatCount(launch), kernel,
        argument, outputs,
        !inputs.empty()  ? "Its inputs differed: " + inputs + '.'
        : areInputsKnown ? "Its inputs were equal, within the tolerance."
                         : "Whether its inputs were equal can't be told, because their bytes were not kept.",
        where);
}

std::string DataComparison::describe() const {
    if (agrees())
        return fmt::format("The data agrees, within the tolerance, after each of {}.",
                           counted(matching, "launch"));
    std::string text =
        difference ? difference->describe()
        : matching == 0
            ? "The data can't be judged: no launch could be compared."
            : fmt::format("The data can't be judged in full. It is equal, within the tolerance, after {}.",
                          counted(matching, "launch"));
    if (undecided > 0)
        text += fmt::format(
            " After {}, first after {}, it is not the same bit for bit, and the sessions do not show "
            "whether that is more than rounding. Where bytes were not kept, raise --contents-budget.",
            counted(undecided, difference ? "earlier launch" : "launch"), firstUndecided);
    if (unpaired > 0)
        text += fmt::format(" {} had no measured counterpart.",
                            counted(unpaired, difference ? "earlier launch" : "launch"));
    if (!isWhole)
        text += difference ? " A part of a run is missing, so it may have begun there."
                           : " A part of a run is missing.";
    return text;
}

DataComparison compareData(const DataTrace& before, const DataTrace& after,
                           std::optional<data::Tolerance> tolerance, const std::stop_token& stop) {
    std::map<std::pair<std::string_view, std::uint64_t>, const DataTrace::Launch*> counterparts;
    for (const DataTrace::Launch& launch : after.launches)
        counterparts[{launch.kernel, launch.number}] = &launch;
    DataComparison result{.isWhole = before.isWhole && after.isWhole};
    for (const DataTrace::Launch& launch : before.launches) {
        const auto counterpart = counterparts.find({launch.kernel, launch.number});
        if (counterpart == counterparts.end()) {
            ++result.unpaired;
            continue;
        }
        LaunchComparer comparer(before, after, tolerance);
        result.difference = comparer.compare(launch, *counterpart->second);
        result.isWhole = result.isWhole && !stop.stop_requested();
        if (result.difference || stop.stop_requested())
            return result;
        if (comparer.undecided.empty())
            ++result.matching;
        else if (result.undecided++ == 0)
            result.firstUndecided = fmt::format("launch {} of kernel '{}', in {}", formatCount(launch.number),
                                                launch.kernel, comparer.undecided);
    }
    result.unpaired += after.launches.size() - (result.matching + result.undecided);
    // A launch that one session did not measure is counted above if the other did.
    result.unpaired = std::max({result.unpaired, before.unmeasured, after.unmeasured});
    return result;
}

} // namespace clscope::compare
