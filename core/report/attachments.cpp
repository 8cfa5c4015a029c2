#include "core/report/attachments.h"

#include "core/api/names.h"
#include "core/base/words.h"
#include "core/findings/wording.h"
#include "core/model/marks.h"
#include "core/model/sites.h"
#include "core/report/json.h"

namespace clscope::report {
namespace {

using session::Part;

std::string atSiteOf(const model::Model& model, model::CallId call) {
    const model::Frame* site = call ? siteOf(model, call) : nullptr;
    return site ? " at " + model::placeOf(*site) : "";
}

/// "buffer 12", which nameOf() no longer says once it has a name.
std::string numberedName(const model::Model& model, model::ObjectId object) {
    return fmt::format("{} {}", findings::nounOf(model, object), model[object].number);
}

std::string sourceListing(const model::Attachments& attachments) {
    std::string text;
    for (const auto& [file, lines] : attachments.source) {
        text += (text.empty() ? "" : "\n") + file + '\n';
        for (int next = 0; const auto& [number, line] : lines) {
            text += fmt::format("{}{:6}  {}\n", next == 0 || next == number ? "" : "   ...\n", number, line);
            next = number + 1;
        }
    }
    return text;
}

/// Further lines are indented, so that none passes for a line of the report's.
std::string hanging(std::string_view text) {
    std::string lines;
    for (const char letter : trimmed(text))
        lines += letter == '\n' ? std::string("\n    ") : std::string(1, letter);
    return lines;
}

} // namespace

std::string_view keyOf(Part part) {
    constexpr std::array<std::string_view, session::allParts.size()> keys{"names", "notes", "bookmarks",
                                                                          "output", "source"};
    return keys[static_cast<std::size_t>(part)];
}

std::string amountOf(const model::Attachments& attachments, Part part) {
    switch (part) {
    case Part::Names: return counted(attachments.names.size(), "name");
    case Part::Notes: return counted(attachments.notes.size(), "note");
    case Part::Bookmarks: return counted(attachments.bookmarks.size(), "bookmark");
    case Part::Output: return "the program's output (" + formatBytes(attachments.output.bytes()) + ')';
    case Part::Source: break;
    }
    std::size_t count = 0;
    for (const auto& [file, lines] : attachments.source)
        count += lines.size();
    return counted(count, "line") + " of " + counted(attachments.source.size(), "source file");
}

std::string listingOf(const model::Model& model, const model::Attachments& attachments, Part part) {
    std::string text;
    switch (part) {
    case Part::Names:
        for (const auto& [object, name] : attachments.names)
            text += fmt::format("{}: {}\n", numberedName(model, object), hanging(name));
        return text;
    case Part::Notes:
        for (const model::UserNote& note : attachments.notes)
            text += fmt::format("Note on {}: {}\n", describeTopic(model, note.topic), hanging(note.text));
        return text;
    case Part::Bookmarks:
        for (const model::Bookmark& bookmark : attachments.bookmarks)
            text +=
                fmt::format("Bookmark '{}': {}\n", hanging(bookmark.name), describeBookmark(model, bookmark));
        return text;
    case Part::Output: return attachments.output.text();
    case Part::Source: return sourceListing(attachments);
    }
    return text;
}

std::string describeTopic(const model::Model& model, const model::Topic& topic) {
    if (const auto* call = std::get_if<model::CallId>(&topic))
        return std::string(model[*call].signature().name) + atSiteOf(model, *call);
    if (const auto* object = std::get_if<model::ObjectId>(&topic))
        return nameOf(model, *object);
    if (const auto* kernel = std::get_if<model::KernelId>(&topic))
        return "kernel '" + model[*kernel].name + "'";
    if (const auto* finding = std::get_if<model::FindingKey>(&topic))
        return fmt::format("the {} finding{}", finding->rule,
                           finding->kernelPlace.empty() ? atSiteOf(model, finding->call)
                                                        : " at " + finding->kernelPlace);
    return "the session";
}

std::string describeBookmark(const model::Model& model, const model::Bookmark& bookmark) {
    std::vector<std::string> parts;
    if (bookmark.topic != model::Topic())
        parts.push_back(describeTopic(model, bookmark.topic));
    if (bookmark.time)
        parts.push_back("at " + formatDuration(*bookmark.time));
    if (bookmark.range)
        parts.push_back(fmt::format("{} from {} on",
                                    formatDuration(bookmark.range->second - bookmark.range->first),
                                    formatDuration(bookmark.range->first)));
    return parts.empty() ? "the session" : joined(parts);
}

std::string describeAttachments(const model::Attachments& attachments) {
    std::vector<std::string> parts;
    for (const Part part : session::allParts)
        if (hasPart(attachments, part))
            parts.push_back(amountOf(attachments, part));
    return parts.empty() ? "" : findings::listed(parts, parts.size());
}

bool holdsContents(const model::Model& model) {
    return !model.contents.versions.empty() || !model.capturedLaunches.empty();
}

std::string describeWhatIsAlwaysHeld(bool hasContents) {
    return fmt::format(
        "A session always holds the command line, the names of the machine and the folder, the "
        "paths and functions in its stacks, the kernels' source and the values of their "
        "arguments. This one {}.",
        hasContents ? "also holds the contents of buffers" : "holds no contents of buffers");
}

std::string attachmentsAsText(const model::Model& model) {
    const std::string carried = describeAttachments(model.attachments);
    return carried.empty() ? ""
                           : fmt::format("\nThis file carries {}.\n{}{}", carried,
                                         listingOf(model, model.attachments, Part::Notes),
                                         listingOf(model, model.attachments, Part::Bookmarks));
}

Json attachmentsJson(const model::Model& model) {
    const model::Attachments& all = model.attachments;
    Json names = Json::array(), notes = Json::array(), bookmarks = Json::array(), source = Json::array();
    for (const auto& [object, name] : all.names)
        names.push_back({{"object", numberedName(model, object)}, {"name", name}});
    for (const model::UserNote& note : all.notes)
        notes.push_back({{"on", describeTopic(model, note.topic)}, {"text", note.text}});
    for (const auto& [name, topic, time, range] : all.bookmarks)
        bookmarks.push_back({{"name", name},
                             {"on", topic == model::Topic() ? Json() : Json(describeTopic(model, topic))},
                             {"time_ns", time ? Json(*time) : Json()},
                             {"from_ns", range ? Json(range->first) : Json()},
                             {"to_ns", range ? Json(range->second) : Json()}});
    for (const auto& [file, lines] : all.source)
        source.push_back({{"file", file}, {"lines", lines.size()}});
    return {{"names", names},
            {"notes", notes},
            {"bookmarks", bookmarks},
            {"output_bytes", all.output.bytes()},
            {"source", source}};
}

} // namespace clscope::report
