#include "core/findings/inspection.h"
#include "core/findings/launch_facts.h"
#include "core/findings/regions.h"
#include "core/model/sites.h"

#include <utility>

namespace clscope::findings {
namespace {

/// Two arguments of a launch that share bytes, of which the second may be written.
struct Alias {
    model::MemoryAccess used;
    model::MemoryAccess written;
    bool ofImage = false;        ///< Otherwise a parameter is restrict.
    bool mayBeKeptApart = false; ///< The kernel may use a part of its own through each.
    bool isCodeKnown = true;
};

bool isRestrict(const model::Kernel& kernel, int argument) {
    return std::cmp_less(argument, kernel.parameters.size()) &&
           (kernel.parameters[argument].typeQualifiers & CL_KERNEL_ARG_TYPE_RESTRICT) != 0;
}

/// An SVM pointer does not say how far the kernel goes from it, so only two that are close overlap for sure.
bool pointersOverlap(const Model& model, model::LaunchId launch, int one, int other) {
    constexpr std::uint64_t surelyUsedElements = 16;
    const std::vector<model::Binding> bindings = bindingsOf(model, launch);
    const auto addressOf = [&](int argument) {
        return model::Arguments(model, bindings[argument].setBy).number(Meaning::ArgumentValue);
    };
    if (addressOf(other) < addressOf(one))
        std::swap(one, other);
    const auto type = model[model[launch].kernel].parameters[one].elementType();
    return addressOf(other) - addressOf(one) <
           (type ? type->bytes() * std::min(model[launch].workItems, surelyUsedElements) : 1);
}

/// Nearly every launch fails this test, which decodes nothing.
bool namesMemoryTwice(const Model& model, const model::Launch& launch, std::vector<ObjectId>& roots) {
    roots.clear();
    for (std::size_t i = 0; i < launch.bindingCount; ++i)
        if (const ObjectId object = model.bindings[launch.firstBinding + i].object)
            roots.push_back(model[object].parent ? placementOf(model, object).root : object);
    std::ranges::sort(roots);
    return std::ranges::adjacent_find(roots) != roots.end();
}

/// The values that these arguments have in a launch, sorted and without the zeros.
std::vector<std::string> nonZeroValues(const Model& model, model::LaunchId launch,
                                       const std::vector<std::uint32_t>& arguments) {
    const std::vector<model::Binding> bindings = bindingsOf(model, launch);
    std::vector<std::string> values;
    for (const std::uint32_t argument : arguments) {
        if (argument >= bindings.size() || !bindings[argument].setBy)
            continue;
        const std::string bytes(
            model::Arguments(model, bindings[argument].setBy).bytes(Meaning::ArgumentValue));
        if (const std::size_t last = bytes.find_last_not_of('\0'); last != std::string::npos)
            values.push_back(bytes.substr(0, last + 1));
    }
    std::ranges::sort(values);
    return values;
}

/// Where the code is not known, any argument but a floating one could be an offset.
std::vector<std::uint32_t> possibleOffsets(const model::Kernel& kernel) {
    std::vector<std::uint32_t> offsets;
    for (std::uint32_t i = 0; i < kernel.parameters.size(); ++i)
        if (const auto type = kernel.parameters[i].elementType();
            kernel.parameters[i].kind() == api::KernelParameter::Kind::Value &&
            !(type && isFloating(type->scalar)))
            offsets.push_back(i);
    return offsets;
}

/// Looks at what the code does through two parameters of which one is restrict. Nothing if that is harmless.
std::optional<Alias> restrictAlias(const Model& model, CommandId command, Alias alias, LaunchFacts& facts) {
    // Libraries such as CLBlast pass one buffer several times, with an offset for each.
    alias.mayBeKeptApart = !libraryOf(model, model[command].call).empty();
    if (alias.mayBeKeptApart)
        return alias;
    const model::LaunchId launch = model[command].launch;
    const twin::KernelFacts* code = facts.of(command);
    if (!code) {
        alias.isCodeKnown = false;
        alias.mayBeKeptApart =
            !nonZeroValues(model, launch, possibleOffsets(model[model[launch].kernel])).empty();
        return alias;
    }
    const twin::ParameterFacts &used = code->parameters[alias.used.kernelArgument],
                               &written = code->parameters[alias.written.kernelArgument];
    if (!written.mayWrite || (!used.mayRead && !used.mayWrite))
        return std::nullopt;
    alias.mayBeKeptApart =
        nonZeroValues(model, launch, used.offsets) != nonZeroValues(model, launch, written.offsets);
    return alias;
}

std::optional<Alias> aliasIn(const Model& model, CommandId command, LaunchFacts& facts) {
    const model::LaunchId launch = model[command].launch;
    const model::Kernel& kernel = model[model[launch].kernel];
    const std::vector<model::MemoryAccess> accesses = accessesOf(model, command);
    const auto is = [&](ObjectKind kind, const model::MemoryAccess& access) {
        return model[access.object].kind == kind;
    };
    std::optional<Alias> doubtful;
    for (const model::MemoryAccess& written : accesses) {
        for (const model::MemoryAccess& used : accesses) {
            if (&used == &written || used.root != written.root || !writes(written.access) ||
                used.access == api::Access::None || !overlap(used.region, written.region) ||
                std::cmp_greater_equal(std::max(used.kernelArgument, written.kernelArgument),
                                       kernel.parameters.size()))
                continue;
            if (is(ObjectKind::Image, used) || is(ObjectKind::Image, written)) {
                if (used.access == api::Access::Read && used.certain && written.certain)
                    return Alias{used, written, true};
            } else if ((isRestrict(kernel, used.kernelArgument) ||
                        isRestrict(kernel, written.kernelArgument)) &&
                       (!is(ObjectKind::Svm, used) ||
                        pointersOverlap(model, launch, used.kernelArgument, written.kernelArgument))) {
                const std::optional<Alias> alias = restrictAlias(model, command, {used, written}, facts);
                if (alias && !alias->mayBeKeptApart)
                    return alias;
                doubtful = doubtful ? doubtful : alias;
            }
        }
    }
    return doubtful;
}

void describeAlias(const Model& model, CommandId command, const Alias& alias, Finding& finding) {
    const model::Kernel& kernel = model[model[model[command].launch].kernel];
    const auto [first, second] =
        std::minmax(alias.used, alias.written, [](const auto& one, const auto& other) {
            return one.kernelArgument < other.kernelArgument;
        });
    const std::string firstName = argumentName(kernel, first.kernelArgument),
                      secondName = argumentName(kernel, second.kernelArgument);
    const std::string given =
        first.object == second.object
            ? fmt::format("{} as both {} and {}", nameOf(model, first.object), firstName, secondName)
            : fmt::format("{} as {} and {}, which shares its bytes, as {}", nameOf(model, first.object),
                          firstName, nameOf(model, second.object), secondName);
    const bool firstIsRestrict = isRestrict(kernel, first.kernelArgument);
    const std::string why =
        alias.ofImage ? "so it reads the image that it writes"
        : firstIsRestrict && isRestrict(kernel, second.kernelArgument)
            ? "although both are restrict"
            : fmt::format("although {} is restrict", firstIsRestrict ? firstName : secondName);
    finding.message = fmt::format("Kernel '{}' gets {}, {}.", kernel.name, given, why);
    finding.advice =
        alias.ofImage
            ? "A read may come from a cache that the writes pass by, so the result is undefined. Write to a "
              "second image and swap the two, or use one read_write parameter."
            : "The compiler takes restrict as a promise that no other parameter reaches those bytes, and "
              "reorders the accesses. Pass separate buffers, or drop restrict. If the kernel only reads "
              "them, make both parameters const.";
    if (alias.mayBeKeptApart)
        finding.advice +=
            alias.isCodeKnown
                ? " If offsets keep the two parts apart, there is nothing to do."
                : " The kernel's source could not be read, so it is not known whether an argument is "
                  "an offset that keeps the two parts apart.";
    finding.object = alias.written.object;
    relateCreation(model, finding.object, finding.related);
}

} // namespace

void findAliasedArguments(Inspection& inspection) {
    const Model& model = inspection.model;
    std::vector<ObjectId> roots;
    std::vector<bool> suspect;
    for (const model::LaunchId launch : model.launches.ids())
        suspect.push_back(namesMemoryTwice(model, model[launch], roots));
    if (std::ranges::count(suspect, true) == 0)
        return;

    model::LaunchId latest;
    std::optional<Alias> alias;
    LaunchFacts facts(model);
    for (const CommandId id : model.commands.ids()) {
        const model::Command& command = model[id];
        if (!command.launch || !suspect[command.launch.index()] || !command.accepted ||
            inspection.claimed(command.call))
            continue;
        if (std::exchange(latest, command.launch) != command.launch || !model.checkedLaunches.empty())
            alias = aliasIn(model, id, facts);
        if (!alias)
            continue;
        if (Finding* finding = inspection.add(Rule::AliasedArguments,
                                              alias->mayBeKeptApart ? Severity::Note : Severity::Warning, id))
            describeAlias(model, id, *alias, *finding);
    }
}

} // namespace clscope::findings
