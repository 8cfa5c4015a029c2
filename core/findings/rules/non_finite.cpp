#include "core/base/error.h"
#include "core/base/words.h"
#include "core/findings/kernel_faults.h"
#include "core/findings/launch_facts.h"
#include "core/model/accesses.h"
#include "core/model/details.h"
#include "core/model/launch_numbers.h"
#include "core/model/versions.h"

#include <utility>

namespace clscope::findings {
namespace {

using model::Version;
using model::VersionId;
using session::Statistics;

/// NaN or Inf.
struct Special {
    std::string_view name;
    session::Word Statistics::* count;
    session::Word Statistics::* first;
    twin::NonFiniteUse twin::KernelFacts::* use;
};

constexpr Special notANumber{"NaN", &Statistics::nans, &Statistics::firstNan, &twin::KernelFacts::nan};
constexpr Special infinity{"Inf", &Statistics::infinities, &Statistics::firstInfinity,
                           &twin::KernelFacts::infinity};

/// Where such values came from.
struct Appearance {
    enum class Source : std::uint8_t { Launch, Upload, SkippedPart };

    VersionId version; ///< The first that has them.
    CallId call;
    CommandId launch; ///< That made them, or else that was the first to read them.
    Source source = Source::Launch;
    bool isMarker = false;
};
using Source = Appearance::Source;

/// Follows one kind of value through the launches. Equal bytes have an equal hash, so copies need no
/// following.
class Tracing {
public:
    Tracing(const Model& model, const Special& special) : m_model(model), m_special(special), m_facts(model) {
        if (std::ranges::any_of(model.contents.versions.ids(),
                                [this](VersionId id) { return countIn(id) > 0; }))
            for (const CommandId id : model.commands.ids())
                if (model[id].launch && model[model[id].launch].kernel && model[id].accepted)
                    follow(id);
    }

    std::vector<Appearance> appearances;

private:
    enum class Kind : std::uint8_t { Unwritten, Real };
    struct Explanation {
        Kind kind = Kind::Unwritten;
        std::shared_ptr<std::optional<Appearance>> untold; ///< It waits for a kernel that can read them.
    };

    std::uint64_t countIn(VersionId id) const {
        return id && m_model[id].isKnown ? m_model[id].statistics.*m_special.count : 0;
    }

    twin::NonFiniteUse useBy(CommandId launch) {
        const twin::KernelFacts* facts = m_facts.of(launch);
        return facts ? facts->*m_special.use : twin::NonFiniteUse();
    }

    bool mayRead(CommandId launch, const model::MemoryAccess& access) {
        const twin::KernelFacts* facts = m_facts.of(launch);
        const auto index = static_cast<std::size_t>(access.kernelArgument);
        return api::reads(access.access) &&
               (!facts || index >= facts->parameters.size() || facts->parameters[index].mayRead);
    }

    /// A kernel may keep integers in one part of some memory and floats in another. Small negative integers
    /// then look like NaN, but with bits that arithmetic does not give.
    bool looksLikeItsIntegers(VersionId id, CommandId launch) {
        const Version& version = m_model[id];
        const twin::KernelFacts* facts = m_facts.of(launch);
        const auto takesIntegers = [&](const model::MemoryAccess& access) {
            const auto index = static_cast<std::size_t>(access.kernelArgument);
            if (index >= facts->parameters.size() || !overlap(m_model, access.object, version.object))
                return false;
            const twin::ParameterFacts& parameter = facts->parameters[index];
            const auto type = api::builtInType(parameter.type.name);
            return type && !api::isFloating(type->scalar) && (parameter.mayRead || parameter.mayWrite);
        };
        const model::StoredBytes* stored = storedBytesOf(m_model, id);
        if (!facts || !stored || !version.scalar ||
            std::ranges::none_of(accessesOf(m_model, launch), takesIntegers))
            return false;
        const std::uint64_t end = (version.statistics.*m_special.first + 1) * bytesOf(*version.scalar);
        try {
            return end >= 2 && end <= stored->size &&
                   stored->read(m_model).compare(end - 2, 2, "\xff\xff") == 0;
        } catch (const Error&) { // The file is damaged there.
            return false;
        }
    }

    void follow(CommandId launch) {
        bool givenReal = false, givenUnwritten = false, inputsAreKnown = true;
        const std::vector<model::MemoryAccess> accesses = accessesOf(m_model, launch);
        for (const model::MemoryAccess& access : accesses) {
            const VersionId input = versionBefore(m_model, launch, access.object);
            inputsAreKnown &= input ? m_model[input].isKnown : bool(outputOf(m_model, launch, access.object));
            if (countIn(input) == 0)
                continue;
            const Explanation explanation = explain(input, launch);
            if (!mayRead(launch, access))
                continue;
            givenReal |= explanation.kind == Kind::Real;
            givenUnwritten |= explanation.kind == Kind::Unwritten && !api::writes(access.access);
            if (explanation.untold && *explanation.untold)
                tell(*std::exchange(*explanation.untold, std::nullopt), input, launch);
        }
        for (const model::MemoryAccess& access : accesses) {
            const VersionId input = versionBefore(m_model, launch, access.object),
                            output = outputOf(m_model, launch, access.object);
            if (countIn(output) == 0)
                continue;
            const bool isNew = hasNew(input, output, launch);
            const Explanation explanation =
                !isNew ? explain(input, launch)
                       : Explanation{givenUnwritten && !givenReal ? Kind::Unwritten : Kind::Real};
            m_explanations[m_model[output].statistics.hash] = explanation;
            if (isNew && explanation.kind == Kind::Real && inputsAreKnown && !std::exchange(givenReal, true))
                appearances.push_back({output, m_model[launch].call, launch, Source::Launch,
                                       useBy(launch).stores || looksLikeItsIntegers(output, launch)});
        }
    }

    /// For values that no launch of the session has made, when one reads them.
    void tell(Appearance appearance, VersionId input, CommandId reader) {
        const VersionId output = outputOf(m_model, reader, m_model[input].object);
        appearance.launch = reader;
        appearance.isMarker |=
            (output && countIn(output) == 0) || useBy(reader).expects || looksLikeItsIntegers(input, reader);
        // What was there before a skipped part is still there after it, and has been told.
        if (appearance.source != Source::SkippedPart ||
            std::ranges::all_of(appearances, [&](const Appearance& told) {
                return told.isMarker && m_model[told.version].object != m_model[input].object;
            }))
            appearances.push_back(appearance);
    }

    bool hasNew(VersionId input, VersionId output, CommandId launch) {
        const Statistics& after = m_model[output].statistics;
        if (countIn(output) > countIn(input) ||
            after.*m_special.first < m_model[input].statistics.*m_special.first)
            return true;
        // Where unwritten memory happened to hold some, the launch may have overwritten those and made fewer.
        constexpr std::uint64_t mostBytes = 64 << 20;
        const model::StoredBytes *old = storedBytesOf(m_model, input), *now = storedBytesOf(m_model, output);
        if (explain(input, launch).kind != Kind::Unwritten ||
            after.*m_special.first == m_model[input].statistics.*m_special.first || !old || !now ||
            old->size != now->size || now->size > mostBytes)
            return false;
        const std::size_t bytes = bytesOf(m_model[output].scalar.value_or(api::Scalar::Float)),
                          at = after.*m_special.first * bytes;
        try {
            return at < now->size &&
                   old->read(m_model).compare(at, bytes, now->read(m_model), at, bytes) != 0;
        } catch (const Error&) { // The file is damaged there.
            return false;
        }
    }

    /// Of values that a launch is given. If no launch made them, the host or a skipped part did, or they are
    /// what memory happened to hold.
    Explanation explain(VersionId input, CommandId launch) {
        const Version& version = m_model[input];
        const auto [entry, isNew] = m_explanations.try_emplace(version.statistics.hash);
        if (!isNew)
            return entry->second;
        const auto waiting = [](Appearance appearance) {
            return Explanation{Kind::Real, std::make_shared<std::optional<Appearance>>(appearance)};
        };
        const CommandId writer = writerOf(input);
        if (mayBeFromSkip(m_model, input, writer))
            return entry->second = waiting({input, m_model[launch].call, launch, Source::SkippedPart});
        if (!writer && !hasInitialData(m_model, version.object))
            return entry->second;
        const api::CommandKind how = writer ? m_model[writer].kind : api::CommandKind::Write;
        if (how != api::CommandKind::Write && how != api::CommandKind::Fill && how != api::CommandKind::Unmap)
            return entry->second = {Kind::Real};
        const CallId call =
            writer ? m_model[writer].call : m_model[placementOf(m_model, version.object).root].createdBy;
        return entry->second = waiting({input, call, launch, Source::Upload,
                                        how == api::CommandKind::Fill || version.statistics.finite == 0});
    }

    /// The latest command that wrote the first such value, through any object.
    CommandId writerOf(VersionId input) const {
        const Version& version = m_model[input];
        const std::uint64_t byte =
            placementOf(m_model, version.object).offset + version.offset +
            version.statistics.*m_special.first * bytesOf(version.scalar.value_or(api::Scalar::Float));
        for (const model::PossibleWrite& write :
             writesUpTo(m_model, version.object, momentOf(version)) | std::views::reverse)
            for (const model::MemoryAccess& access : accessesOf(m_model, write.command))
                if (access.object == write.object && api::writes(access.access) &&
                    access.region.offset <= byte && byte < access.region.end())
                    return write.command;
        return {};
    }

    const Model& m_model;
    const Special& m_special;
    std::unordered_map<std::uint64_t, Explanation> m_explanations; ///< By hash.
    LaunchFacts m_facts;
};

std::string numberedLaunch(const Model& model, CommandId launch) {
    return fmt::format("launch {} of {}", formatCount(launchNumberOf(model, launch)), actorOf(model, launch));
}

/// Each argument with its value, or with the range of what it held.
std::string inputsOf(const Model& model, CommandId launch) {
    std::string lines;
    for (const model::ArgumentText& argument : describeBindings(model, model[launch].launch)) {
        const VersionId input =
            argument.objects.empty() ? VersionId() : versionBefore(model, launch, argument.objects[0]);
        lines += fmt::format("{} = {}{}\n", argument.name, argument.value,
                             input && isWritten(model, input) ? ": " + describeStatistics(model[input]) : "");
    }
    return lines;
}

Finding* reportAppearance(Inspection& inspection, const Appearance& appearance, const Special& special,
                          Severity severity) {
    const Model& model = inspection.model;
    const Version& version = model[appearance.version];
    Finding* finding = appearance.source == Source::Upload
                           ? inspection.add(Rule::NonFinite, severity, appearance.call)
                           : inspection.add(Rule::NonFinite, severity, appearance.launch);
    if (!finding)
        return nullptr;
    const Statistics& numbers = version.statistics;
    const std::string amount =
        fmt::format("{} of its {} values, the first at {}", formatCount(numbers.*special.count),
                    formatCount(numbers.finite + numbers.nans + numbers.infinities),
                    interpretationOf(model, appearance.version)
                        .placeOf(version.offset + numbers.*special.first *
                                                      bytesOf(version.scalar.value_or(api::Scalar::Float))));
    finding->object = version.object;
    if (appearance.source == Source::SkippedPart) {
        finding->message = fmt::format("{} was given {} in {}, from a part of the run that was skipped: {}.",
                                       capitalized(numberedLaunch(model, appearance.launch)), special.name,
                                       nameOf(model, version.object), amount);
        finding->advice =
            "Record an earlier part of the run, to find the launch or the upload that made them.";
    } else if (appearance.source == Source::Upload) {
        finding->message = fmt::format("{} put {} in {}: {}.", functionOf(model, appearance.call),
                                       special.name, nameOf(model, version.object), amount);
        finding->related.push_back(
            {"first given to " + numberedLaunch(model, appearance.launch), model[appearance.launch].call});
        finding->advice = "The host's array had them already. Check how it is computed, and that it has the "
                          "type that the kernel takes.";
    } else {
        finding->message = fmt::format(
            "{} put {} in {}: {}.", capitalized(numberedLaunch(model, appearance.launch)), special.name,
            reachedObject(model, appearance.launch, version.object, version.argument), amount);
        finding->detail = inputsOf(model, appearance.launch);
        finding->kernelSite =
            originOfNonFinite(model, appearance.launch,
                              &special == &infinity ? twin::FaultKind::MadeInf : twin::FaultKind::MadeNan,
                              numbers.*special.first);
        finding->advice = &special == &infinity ? "Look for a division by zero, or for values that grow from "
                                                  "launch to launch until they overflow."
                                                : "Its inputs had none. Look for 0 / 0, Inf - Inf, 0 * Inf, "
                                                  "or the root or logarithm of a negative number.";
        if (!model.recording.checkKernels)
            finding->advice += " With --check-kernels too, clscope names the kernel's line.";
    }
    if (appearance.isMarker)
        finding->advice =
            "It looks like a marker that is stored on purpose. If it is, there is nothing to do.";
    return finding;
}

} // namespace

void findNonFiniteValues(Inspection& inspection) {
    const Model& model = inspection.model;
    const std::vector<Appearance> infinities = Tracing(model, infinity).appearances;
    const auto firstInfinity = std::ranges::find(infinities, false, &Appearance::isMarker);
    bool infinityIsTold = false;
    for (const Appearance& appearance : Tracing(model, notANumber).appearances) {
        Finding* finding = reportAppearance(inspection, appearance, notANumber,
                                            appearance.isMarker ? Severity::Note : Severity::Warning);
        if (!finding || appearance.isMarker || appearance.source != Source::Launch ||
            firstInfinity == infinities.end() || firstInfinity->launch > appearance.launch)
            continue;
        const std::string maker = firstInfinity->source == Source::Upload ? "this upload"
                                  : firstInfinity->source == Source::SkippedPart
                                      ? "a skipped part of the run"
                                      : numberedLaunch(model, firstInfinity->launch);
        finding->related.push_back({"the first Inf came from " + maker, firstInfinity->call});
        if (firstInfinity->launch < appearance.launch)
            finding->advice = "Values had overflowed to Inf before, in " + maker +
                              ". Follow the buffer's history back to where they begin to grow, and look at "
                              "the arguments that change from launch to launch, such as a time step.";
        infinityIsTold = true;
    }
    if (firstInfinity != infinities.end() && !infinityIsTold)
        reportAppearance(inspection, *firstInfinity, infinity, Severity::Note);
}

} // namespace clscope::findings
