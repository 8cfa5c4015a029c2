#include "core/base/error.h"
#include "core/devices/devices.h"

#include <nlohmann/json.hpp>

namespace clscope::devices {
namespace {

using Json = nlohmann::ordered_json;

Json propertiesToJson(const std::vector<Property>& properties) {
    Json json = Json::object();
    for (const Property& property : properties) {
        Json& entry = json[property.query];
        entry["group"] = property.group;
        entry["label"] = property.label;
        entry["text"] = property.text;
        std::visit([&](const auto& value) { entry["value"] = value; }, property.value);
    }
    return json;
}

std::vector<Property> propertiesFromJson(const Json& json) {
    std::vector<Property> properties;
    for (const auto& [query, entry] : json.items()) {
        Property property{entry.at("group"), entry.at("label"), query, entry.at("text")};
        const Json& value = entry.at("value");
        if (value.is_string())
            property.value = value.get<std::string>();
        else if (value.is_boolean())
            property.value = value.get<bool>();
        else if (value.is_array())
            property.value = value.get<std::vector<std::uint64_t>>();
        else
            property.value = value.get<std::uint64_t>();
        properties.push_back(std::move(property));
    }
    return properties;
}

} // namespace

std::string toJson(const Inventory& inventory) {
    Json json;
    json["platforms"] = Json::array();
    for (const Platform& platform : inventory.platforms) {
        Json& entry = json["platforms"].emplace_back();
        entry["name"] = platform.name;
        entry["properties"] = propertiesToJson(platform.properties);
        entry["devices"] = Json::array();
        for (const Device& device : platform.devices) {
            Json& row = entry["devices"].emplace_back();
            row["id"] = device.id;
            row["name"] = device.name;
            row["summary"] = device.summary;
            row["properties"] = propertiesToJson(device.properties);
        }
        if (!platform.advice.empty())
            entry["advice"] = platform.advice;
    }
    if (!inventory.advice.empty())
        json["advice"] = inventory.advice;
    return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

Inventory fromJson(std::string_view text) {
    try {
        const Json json = Json::parse(text);
        Inventory inventory{.advice = json.value("advice", "")};
        for (const Json& entry : json.at("platforms")) {
            Platform platform{
                entry.at("name"), propertiesFromJson(entry.at("properties")), {}, entry.value("advice", "")};
            for (const Json& row : entry.at("devices"))
                platform.devices.push_back({row.at("id"), row.at("name"), row.at("summary"),
                                            propertiesFromJson(row.at("properties"))});
            inventory.platforms.push_back(std::move(platform));
        }
        return inventory;
    } catch (const Json::exception& problem) {
        const std::string words = problem.what(); // They begin with the library's own number, in brackets.
        throw Error("the list of devices is unreadable: " + words.substr(words.find("] ") + 2));
    }
}

} // namespace clscope::devices
