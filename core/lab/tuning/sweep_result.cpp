#include "core/lab/tuning/sweep_result.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/data/formats.h"
#include "core/lab/buffer_plan.h"
#include "core/lab/experiment/build_options.h"
#include "core/lab/experiment/file.h"
#include "core/lab/source.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <xxhash.h>

#include <algorithm>

namespace clscope::lab {
namespace {

using ResultsJson = nlohmann::ordered_json;

constexpr int resultsFormat = 1;
constexpr std::uint64_t maxResultsBytes = 1 << 30;
constexpr std::array<std::string_view, 4> stateNames{"running", "stopped", "budget spent", "complete"};
constexpr std::array<std::string_view, verdictCount> verdictNames{
    "as expected", "reference", "same", "unchecked", "wrong", "failed", "skipped"};

constexpr std::array<std::string_view, 4> kernelCheckNames{"not tried", "passed", "failed", "could not run"};

std::string digestOf(const std::string& text) {
    return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

std::string textOf(const ResultsJson& json) {
    return json.dump(-1, ' ', false, ResultsJson::error_handler_t::replace);
}

template <typename Enum, typename Names>
Enum named(const Names& names, const std::string& name) {
    const auto* found = std::ranges::find(names, name);
    if (found == names.end())
        throw Error("it has an unknown state or verdict");
    return static_cast<Enum>(found - names.begin());
}

ResultsJson toJson(const Settings& settings) {
    ResultsJson defines = ResultsJson::object();
    for (const auto& [name, value] : settings.defines)
        defines[name] = value;
    return {{"defines", defines}, {"local", settings.local}, {"device", settings.device}};
}

Settings settingsFrom(const ResultsJson& json) {
    Settings settings{{}, json.at("local"), json.at("device")};
    for (const auto& [name, value] : json.at("defines").items())
        settings.defines.emplace_back(name, value);
    return settings;
}

ResultsJson toJson(const Variant& variant) {
    ResultsJson json{{"settings", toJson(variant.settings)},
                     {"device", variant.device},
                     {"verdict", nameOf(variant.verdict)},
                     {"failure", variant.failure}};
    if (variant.kernelChecks != KernelChecks::NotTried)
        json.update(
            {{"kernel_checks", nameOf(variant.kernelChecks)}, {"why_unchecked", variant.whyUnchecked}});
    if (variant.time)
        json.update({{"times_ns", variant.time->times},
                     {"host_clock", variant.time->onHostClock},
                     {"bytes", variant.time->bytes},
                     {"flops", variant.time->flops}});
    return json;
}

Variant variantFrom(const ResultsJson& json) {
    Variant variant{settingsFrom(json.at("settings")),
                    json.at("device"),
                    {},
                    named<Verdict>(verdictNames, json.at("verdict")),
                    json.at("failure"),
                    named<KernelChecks>(kernelCheckNames, json.value("kernel_checks", "not tried")),
                    json.value("why_unchecked", "")};
    if (json.contains("times_ns") && !json["times_ns"].empty()) {
        variant.time = {json["times_ns"].get<std::vector<Nanoseconds>>(), true, json.at("host_clock"),
                        json.at("bytes"), json.at("flops")};
        std::ranges::sort(variant.time->times);
    }
    return variant;
}

} // namespace

std::string_view nameOf(Verdict verdict) {
    return verdictNames[static_cast<std::size_t>(verdict)];
}

std::string_view nameOf(KernelChecks checks) {
    return kernelCheckNames[static_cast<std::size_t>(checks)];
}

std::string SweepResult::failure() const {
    if (state < State::BudgetSpent)
        return "stopped";
    const auto failed = std::ranges::count(variants, Verdict::Wrong, &Variant::verdict) +
                        std::ranges::count(variants, Verdict::Failed, &Variant::verdict);
    if (failed > 0)
        return fmt::format("{} of the sweep's {} failed", failed, counted(variants.size(), "variant"));
    return fastest() ? "" : "the budget was spent before any variant had run";
}

const Variant* SweepResult::fastest() const {
    const Variant* best = nullptr;
    for (const Variant& variant : variants)
        if (variant.isUsable() && (!best || variant.time->median() < best->time->median()))
            best = &variant;
    return best;
}

std::vector<const Variant*> SweepResult::ranking() const {
    std::vector<std::pair<Nanoseconds, const Variant*>> timed;
    for (const Variant& variant : variants)
        if (variant.isUsable())
            timed.emplace_back(variant.time->median(), &variant);
    std::ranges::sort(timed);
    std::vector<const Variant*> ranked(timed.size());
    std::ranges::transform(timed, ranked.begin(), [](const auto& entry) { return entry.second; });
    return ranked;
}

std::vector<const Variant*> SweepResult::ties() const {
    const Variant* best = fastest();
    std::vector<const Variant*> tied = ranking();
    std::erase_if(tied, [&](const Variant* other) {
        return other == best || !best->time->isWithinNoiseOf(other->time->median(), other->time->spread());
    });
    return tied;
}

data::Notes SweepResult::doubts() const {
    const Variant* best = fastest();
    data::Notes reasons;
    if (!best)
        return reasons;
    if (best->kernelChecks == KernelChecks::NotTried)
        reasons.emplace_back("the fastest variant has not been through the kernel checks yet");
    else if (best->kernelChecks == KernelChecks::CouldNotRun)
        reasons.push_back("for the fastest variant, " + best->whyUnchecked);
    const bool agreesWithAnother =
        best->verdict == Verdict::AsReference ||
        (best->verdict == Verdict::Reference &&
         std::ranges::count(variants, Verdict::AsReference, &Variant::verdict) > 0);
    if (best->verdict != Verdict::AsExpected)
        reasons.emplace_back(
            agreesWithAnother ? "the variants were compared with one another only; an expected output would "
                                "tell whether they are right"
                              : "no comparison shows that the fastest variant's output is right");
    return reasons;
}

const Variant* SweepResult::find(const std::optional<Settings>& settings) const {
    const auto found =
        std::ranges::find_if(variants, [&](const Variant& variant) { return variant.settings == settings; });
    return found == variants.end() ? nullptr : &*found;
}

Baseline SweepResult::baseline(const Experiment& experiment) const {
    if (experiment.baseline.time > 0)
        return experiment.baseline;
    for (const Variant* variant : {find(original), find(reference)})
        if (variant && variant->isUsable())
            return variant->asBaseline();
    return {};
}

std::string fingerprintOf(const Experiment& experiment) {
    const Sweep& sweep = experiment.sweep;
    Experiment essence{.code = codeWithIncludes(experiment),
                       .options =
                           mapIncludeFolders(experiment.options, [](const std::string&) { return ""; }),
                       .device = sweep.devices.empty() ? experiment.device : "",
                       .buffers = experiment.buffers,
                       .steps = experiment.steps,
                       .measure = experiment.measure,
                       .sweep = {.step = sweep.step}};
    // Swept values are blanked, so that applying a winner outdates nothing. Files go by size and time, so
    // that moving the experiment does not either.
    for (const auto& [name, values] : sweep.defines)
        essence.options = withDefine(essence.options, name, "");
    if (!sweep.local.empty())
        essence.steps[sweptStepOf(experiment)].local = "swept";
    const auto stamp = [&](std::string& text) {
        if (text.starts_with('@'))
            text = text.substr(data::fileOnDisk(text).string().size()) + fileStampOf(text, experiment.folder);
    };
    for (BufferSpec& spec : essence.buffers) {
        stamp(spec.fill);
        stamp(spec.expect);
        spec.save.clear();
    }
    for (Step& step : essence.steps) {
        stamp(step.fill);
        for (auto& [name, value] : step.arguments)
            stamp(value);
        step.note.clear();
    }
    return digestOf(formatExperiment(essence));
}

std::filesystem::path resultsFileOf(const std::filesystem::path& experimentFile) {
    return std::filesystem::path(experimentFile).replace_extension(".results.json");
}

void requireResultsOrNothing(const std::filesystem::path& file) {
    requireKindOrNothing(file, "the results of a sweep", [](std::string_view start) {
        std::string bare(start.substr(0, 256)); // An editor may have laid it out anew.
        std::erase_if(bare, [](unsigned char letter) { return std::isspace(letter) != 0; });
        return bare.starts_with(fmt::format(R"({{"format":{},"fingerprint":)", resultsFormat));
    });
}

void saveResults(const SweepResult& result, const std::filesystem::path& file) {
    requireResultsOrNothing(file);
    ResultsJson json{{"format", resultsFormat},
                     {"fingerprint", result.fingerprint},
                     {"state", stateNames[static_cast<std::size_t>(result.state)]},
                     {"total", result.total},
                     {"seconds", result.seconds}};
    if (result.reference)
        json["reference"] = toJson(*result.reference);
    if (result.original)
        json["original"] = toJson(*result.original);
    ResultsJson& variants = json["variants"] = ResultsJson::array();
    for (const Variant& variant : result.variants)
        variants.push_back(toJson(variant));
    const std::string checksum = digestOf(textOf(json));
    json["checksum"] = checksum;
    writeFile(file, textOf(json) + '\n');
}

SweepResult loadResults(const std::filesystem::path& file) {
    std::error_code missing;
    if (!exists(file, missing) || file_size(file, missing) == 0)
        return {};
    const std::string text = readFile(file, maxResultsBytes);
    try {
        ResultsJson json = ResultsJson::parse(text);
        if (json.at("format") != resultsFormat)
            throw Error("it is in a later format");
        // The results of earlier versions have no checksum.
        if (const std::string checksum = json.value("checksum", "");
            json.erase("checksum") > 0 && checksum != digestOf(textOf(json)))
            throw Error("its checksum is wrong, so it was damaged or edited");
        SweepResult result{.total = json.at("total"),
                           .state = std::max(named<SweepResult::State>(stateNames, json.at("state")),
                                             SweepResult::State::Stopped),
                           .fingerprint = json.at("fingerprint"),
                           .seconds = json.at("seconds")};
        if (json.contains("reference"))
            result.reference = settingsFrom(json["reference"]);
        if (json.contains("original"))
            result.original = settingsFrom(json["original"]);
        for (const ResultsJson& variant : json.at("variants"))
            result.variants.push_back(variantFrom(variant));
        return result;
    } catch (const std::exception& error) {
        throw Error(fmt::format("{} does not hold the results of a sweep: {}", file.string(), error.what()));
    }
}

} // namespace clscope::lab
