#include "core/debug/dap/server.h"

#include "core/base/words.h"
#include "core/debug/dap/adapter.h"

#include <istream>
#include <ostream>

namespace clscope::debug::dap {
namespace {

constexpr std::uint64_t longestMessage = 16 << 20;

/// None at the end of the stream.
std::optional<Json> readMessage(std::istream& stream) {
    constexpr std::string_view lengthField = "content-length:";
    std::optional<std::uint64_t> length;
    for (std::string line; std::getline(stream, line) && (!trimmed(line).empty() || !length);) {
        if (lowercase(line).starts_with(lengthField))
            length = parseCount(trimmed(std::string_view(line).substr(lengthField.size())));
        if (!trimmed(line).empty() && (line.find(':') == std::string::npos || line.starts_with('{')))
            throw Error(excerpt(line) +
                        " is no header of the Debug Adapter Protocol; an editor starts this command");
    }
    if (!stream || !length)
        return std::nullopt;
    if (*length > longestMessage)
        throw Error("a message of the editor's is longer than 16 MiB");
    std::string text(*length, '\0');
    if (!stream.read(text.data(), static_cast<std::streamsize>(text.size())))
        return std::nullopt;
    constexpr int deepest = 64;
    Json message =
        Json::parse(text, [](int depth, Json::parse_event_t, const Json&) { return depth < deepest; }, false);
    if (!message.is_object() || !message.contains("command") || !message["command"].is_string())
        throw Error(excerpt(text) + " is no request");
    return message;
}

} // namespace

void serve(std::istream& requests, std::ostream& replies) {
    std::uint64_t sent = 0;
    const auto send = [&](Json message) {
        message["seq"] = ++sent;
        const std::string text = message.dump(-1, ' ', false, Json::error_handler_t::replace);
        replies << "Content-Length: " << text.size() << "\r\n\r\n" << text << std::flush;
    };
    for (Adapter adapter; const std::optional<Json> request = readMessage(requests);) {
        const std::string command = request->at("command");
        Json response{{"type", "response"},
                      {"request_seq", request->value("seq", Json())},
                      {"command", command},
                      {"success", true}};
        try {
            const Json arguments = request->value("arguments", Json());
            response["body"] = adapter.answer(command, arguments.is_object() ? arguments : Json::object());
        } catch (const std::exception& error) {
            response["success"] = false;
            response["message"] = error.what();
        }
        send(std::move(response));
        for (Json& event : adapter.takeEvents())
            send(std::move(event));
        if (command == "disconnect")
            return;
    }
}

} // namespace clscope::debug::dap
