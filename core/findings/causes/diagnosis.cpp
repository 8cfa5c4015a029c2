#include "core/findings/causes/diagnosis.h"

namespace clscope::findings {

std::optional<Cause> diagnose(const Model& model, CallId call) {
    Diagnosis diagnosis(model, call);
    for (const auto check :
         {checkHandles, checkSetUp, checkLimits, checkMemoryCreation, checkImageCreation, checkTransfer,
          checkImageTransfer, checkProgram, checkKernelArgument, checkLaunch, checkEvents, checkQuery})
        check(diagnosis);
    return std::move(diagnosis).conclusion();
}

std::string driverMessagesFrom(const Model& model, CallId first, CallId last) {
    constexpr std::size_t maxShown = 3;
    std::string text;
    auto next = std::ranges::upper_bound(model.driverMessages, first);
    for (std::size_t shown = 0;
         shown < maxShown && next != model.driverMessages.end() && model[*next].start <= model.endOf(last);
         ++next) {
        if (model.processOf(*next) != model.processOf(first))
            continue;
        const model::Arguments arguments(model, *next);
        const std::string_view said = arguments.bytes(Meaning::Message);
        text += fmt::format("The driver said: {}\n", said.substr(0, said.find_last_not_of(" \n") + 1));
        ++shown;
    }
    return text;
}

std::string extentText(std::span<const std::uint64_t> sizes) {
    std::string text;
    for (const std::uint64_t size : sizes)
        text += (text.empty() ? "" : " x ") + std::to_string(size);
    return text;
}

Diagnosis::Diagnosis(const Model& recorded, CallId failed)
    : model(recorded), id(failed), function(model[id].function), code(model[id].status),
      arguments(model, id) {}

void Diagnosis::broken(int specified, Cause cause) {
    const bool aboutArguments = code == 0 || (code <= CL_INVALID_VALUE && code > CL_PLATFORM_NOT_FOUND_KHR);
    if (specified == code && ++m_exactCauses == 2) {
        m_cause->text += "; also, " + cause.text;
        if (cause.advice != m_cause->advice)
            m_cause->advice += ' ' + cause.advice;
    } else if (specified == code ? m_exactCauses == 1 : !m_cause && aboutArguments) {
        m_cause = std::move(cause);
    }
}

void Diagnosis::broken(int specified, std::string text, std::string advice, ObjectId object) {
    Cause cause{std::move(text), std::move(advice), {}};
    relateCreation(model, object, cause.related);
    broken(specified, std::move(cause));
}

ObjectId Diagnosis::known(Meaning parameter) const {
    const ObjectId object = arguments.object(parameter);
    return object && model[object].origin == model::Origin::Created ? object : ObjectId();
}

std::vector<ObjectId> Diagnosis::devices() const {
    if (const ObjectId device = arguments.object(Meaning::Device))
        return {device};
    if (const ObjectId queue = known(Meaning::Queue))
        return {queueOf(model, queue).device};
    const ObjectId subject = model[id].subject;
    const ObjectId context = arguments.has(Meaning::Context) ? known(Meaning::Context)
                             : subject                       ? model[subject].context
                                                             : ObjectId();
    return contextOf(model, context).devices;
}

std::optional<std::uint64_t> Diagnosis::limit(std::uint32_t query, std::uint32_t dimension) const {
    std::optional<std::uint64_t> most;
    for (const ObjectId device : devices()) {
        const model::DeviceDetails& details = deviceOf(model, device);
        const std::vector<std::uint64_t> sizes = details.numbers(query);
        if (!details.knows(query) || (dimension > 0 && dimension >= sizes.size()))
            return {};
        most = std::max(most.value_or(0), dimension > 0 ? sizes[dimension] : details.number(query));
    }
    return most;
}

std::optional<std::array<std::uint64_t, 3>> Diagnosis::triple(Meaning parameter) const {
    const std::span<const std::uint64_t> sizes = arguments.numbers(parameter);
    return sizes.size() == 3 ? std::optional(std::array{sizes[0], sizes[1], sizes[2]}) : std::nullopt;
}

} // namespace clscope::findings
