#include "core/session/description_json.h"

#include "core/base/error.h"

#include <nlohmann/json.hpp>

template <>
struct nlohmann::adl_serializer<std::optional<int>> {
    static void to_json(json& out, const std::optional<int>& value) { out = value ? json(*value) : json(); }
    static void from_json(const json& in, std::optional<int>& value) {
        value = in.is_null() ? std::nullopt : std::optional(in.get<int>());
    }
};

// The names of these members and values are part of the session format.
namespace clscope::api {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OtherDevice::Limit, query, most)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OtherDevice, name, limits, listsExtensions, extensions)
} // namespace clscope::api

namespace clscope::session {

NLOHMANN_JSON_SERIALIZE_ENUM(Stacks,
                             {{Stacks::Default, "default"}, {Stacks::Off, "off"}, {Stacks::All, "all"}})
NLOHMANN_JSON_SERIALIZE_ENUM(DeviceTiming, {{DeviceTiming::All, "all"},
                                            {DeviceTiming::Auto, "auto"},
                                            {DeviceTiming::Sampled, "sampled"},
                                            {DeviceTiming::Off, "off"}})
NLOHMANN_JSON_SERIALIZE_ENUM(StopCause, {{StopCause::None, "none"},
                                         {StopCause::Timeout, "timeout"},
                                         {StopCause::Interrupt, "interrupt"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Language, {{Language::Native, "native"},
                                        {Language::Python, "python"},
                                        {Language::Java, "java"},
                                        {Language::Label, "label"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Recording, command, folder, startedAt, version, origin, host,
                                                rank, ranks, job, otherDevice)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Ending, exitCode, signal, stopCause, droppedCalls,
                                                estimatedOverhead, whyEmpty)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HostStruct::Member, name, offset, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HostStruct, name, bytes, members)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Frame, function, file, line, module, offset, language,
                                                variable, structs, fileHash, fileWasNewer)

namespace {

std::string dump(const nlohmann::json& value) {
    return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <typename Value>
void parse(std::string_view text, Value& value) {
    // Copying a JSON value recurses, so nesting is cut off well above what a description has.
    const auto shallow = [](int depth, auto, auto&) { return depth < 8; };
    try {
        const nlohmann::json parsed = nlohmann::json::parse(text, shallow);
        parsed.get_to(value);
        if constexpr (std::is_base_of_v<Options, Value>)
            for (const Option& option : allOptions())
                if (const auto stored = parsed.find(option.key); stored != parsed.end())
                    std::visit([&](auto field) { stored->get_to(value.*field); }, option.member);
    } catch (const nlohmann::json::exception&) {
        throw Error("a description is not valid");
    }
}

} // namespace

std::string toJson(const Recording& recording) {
    nlohmann::json stored = recording;
    for (const Option& option : allOptions())
        std::visit([&](auto field) { stored[option.key] = recording.*field; }, option.member);
    return dump(stored);
}

std::string toJson(const Ending& ending) {
    return dump(ending);
}

std::string toJson(const std::vector<Frame>& frames) {
    return dump(frames);
}

void fromJson(std::string_view text, Recording& recording) {
    parse(text, recording);
}

void fromJson(std::string_view text, Ending& ending) {
    parse(text, ending);
}

void fromJson(std::string_view text, std::vector<Frame>& frames) {
    parse(text, frames);
}

} // namespace clscope::session
