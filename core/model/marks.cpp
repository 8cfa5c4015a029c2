#include "core/model/marks.h"

#include "core/api/names.h"
#include "core/base/words.h"

namespace clscope::model {
namespace {

using session::Attachment;
using session::CallMark;
using session::fieldsIn;
using session::ObjectMark;
using session::Part;
using session::TopicMark;

bool fitsMark(const Model& model, CallId call, const CallMark& mark) {
    return model[call].start == mark.start && model[model[call].thread].systemId == mark.thread &&
           model[call].signature().name == mark.function;
}

CallMark callMarkOf(const Model& model, CallId call) {
    if (!call)
        return {};
    CallMark mark{std::string(model[call].signature().name), model[call].start,
                  model[model[call].thread].systemId};
    for (std::size_t row = model.callsBefore(mark.start); row < call.index(); ++row)
        mark.alikeBefore += fitsMark(model, CallId(row), mark) ? 1 : 0;
    return mark;
}

CallId callAtMark(const Model& model, const CallMark& mark) {
    session::Word passed = 0;
    for (std::size_t row = model.callsBefore(mark.start);
         row < model.calls.size() && model[CallId(row)].start == mark.start; ++row)
        if (fitsMark(model, CallId(row), mark) && passed++ == mark.alikeBefore)
            return CallId(row);
    return {};
}

ObjectMark objectMarkOf(const Model& model, ObjectId object) {
    if (!object)
        return {};
    return {std::string(api::kindName(model[object].kind)), model[model.processOf(object)].systemId,
            model[object].address, callMarkOf(model, model[object].createdBy)};
}

/// A handle that no call created turns up wherever a copy first uses it.
ObjectId objectAtMark(const Model& model, const ObjectMark& mark) {
    const CallId creation = callAtMark(model, mark.creation);
    ObjectId uncreated;
    for (const ObjectId id : model.objects.ids()) {
        const Object& object = model[id];
        if (object.address != mark.address || api::kindName(object.kind) != mark.kind ||
            model[model.processOf(id)].systemId != mark.process)
            continue;
        if (object.createdBy == creation)
            return id;
        if (object.origin != Origin::Created)
            uncreated = std::min(uncreated, id);
    }
    return uncreated;
}

KernelId kernelAtMark(const Model& model, std::string_view name) {
    for (const KernelId id : model.kernels.ids())
        if (model[id].name == name)
            return id;
    return {};
}

std::vector<session::StoredSource> storedSourceOf(const Attachments& attachments) {
    std::vector<session::StoredSource> files;
    for (const auto& [file, lines] : attachments.source) {
        files.push_back({file});
        for (const auto& [number, text] : lines)
            files.back().lines.push_back({static_cast<session::Word>(number), text});
    }
    return files;
}

void readBookmarks(const Model& model, session::Words words, std::vector<Bookmark>& bookmarks) {
    const auto inSession = [&](Nanoseconds time) { return std::clamp<Nanoseconds>(time, 0, model.end); };
    for (const session::StoredBookmark& stored : fieldsIn<Attachment<session::StoredBookmark>>(words).items) {
        const std::optional<Topic> topic = topicAt(model, stored.topic);
        Bookmark bookmark{validUtf8(stored.name), topic.value_or(Topic())};
        if (stored.hasTime)
            bookmark.time = inSession(stored.time);
        if (stored.hasRange && inSession(stored.from) < inSession(stored.to))
            bookmark.range = {inSession(stored.from), inSession(stored.to)};
        if (topic || bookmark.time || bookmark.range)
            bookmarks.push_back(std::move(bookmark));
    }
}

void readSource(session::Words words, std::map<std::string, SourceLines>& source) {
    for (const session::StoredSource& stored : fieldsIn<Attachment<session::StoredSource>>(words).items)
        for (const auto& [number, text] : stored.lines)
            if (number > 0 && number <= session::StoredSource::lastLine)
                source[stored.file][static_cast<int>(number)] = text.substr(0, text.find_first_of("\r\n"));
}

} // namespace

TopicMark markOf(const Model& model, const Topic& topic) {
    using Of = TopicMark::Of;
    if (const auto* call = std::get_if<CallId>(&topic))
        return {.of = Of::Call, .call = callMarkOf(model, *call)};
    if (const auto* object = std::get_if<ObjectId>(&topic))
        return {.of = Of::Object, .object = objectMarkOf(model, *object)};
    if (const auto* kernel = std::get_if<KernelId>(&topic))
        return {.of = Of::Kernel, .name = model[*kernel].name};
    if (const auto* finding = std::get_if<FindingKey>(&topic))
        return {Of::Finding, callMarkOf(model, finding->call), objectMarkOf(model, finding->object),
                finding->rule, finding->kernelPlace};
    return {};
}

std::optional<Topic> topicAt(const Model& model, const TopicMark& mark) {
    const auto ifFound = [](auto id) { return id ? std::optional<Topic>(id) : std::nullopt; };
    switch (mark.of) {
    case TopicMark::Of::Session: return Topic();
    case TopicMark::Of::Call: return ifFound(callAtMark(model, mark.call));
    case TopicMark::Of::Object: return ifFound(objectAtMark(model, mark.object));
    case TopicMark::Of::Kernel: return ifFound(kernelAtMark(model, mark.name));
    case TopicMark::Of::Finding:
        if (const CallId call = callAtMark(model, mark.call); call || mark.call.function.empty())
            return FindingKey{mark.name, call, objectAtMark(model, mark.object), mark.kernelPlace};
    }
    return {};
}

std::vector<session::Word> recordOf(const Model& model, const Attachments& attachments, Part part) {
    Attachment<session::TextOnTopic> texts{part};
    Attachment<session::StoredBookmark> bookmarks{part};
    switch (part) {
    case Part::Names:
        for (const auto& [object, name] : attachments.names)
            texts.items.push_back({markOf(model, object), name});
        return wordsIn(std::move(texts));
    case Part::Notes:
        for (const auto& [topic, text] : attachments.notes)
            texts.items.push_back({markOf(model, topic), text});
        return wordsIn(std::move(texts));
    case Part::Bookmarks:
        for (const auto& [name, topic, time, range] : attachments.bookmarks)
            bookmarks.items.push_back({name, markOf(model, topic), time.has_value(), time.value_or(0),
                                       range.has_value(), range ? range->first : 0,
                                       range ? range->second : 0});
        return wordsIn(std::move(bookmarks));
    case Part::Output: {
        session::Printed output = attachments.output;
        output.shorten();
        return wordsIn(Attachment<session::Printed::Piece>{part, std::move(output.pieces)});
    }
    case Part::Source: return wordsIn(Attachment<session::StoredSource>{part, storedSourceOf(attachments)});
    }
    return {};
}

bool readPart(const Model& model, session::Words words, Attachments& attachments) {
    const auto number = fieldsIn<session::Word>(words);
    if (number >= session::allParts.size())
        return false;
    const Part part = session::allParts[number];
    removePart(attachments, part);
    switch (part) {
    case Part::Names:
        for (const auto& [mark, name] : fieldsIn<Attachment<session::TextOnTopic>>(words).items)
            if (const ObjectId object = objectAtMark(model, mark.object); object && !name.empty())
                attachments.names[object] = validUtf8(name);
        break;
    case Part::Notes:
        for (const auto& [mark, text] : fieldsIn<Attachment<session::TextOnTopic>>(words).items)
            if (std::optional<Topic> topic = topicAt(model, mark))
                attachments.notes.push_back({*std::move(topic), validUtf8(text)});
        break;
    case Part::Bookmarks: readBookmarks(model, words, attachments.bookmarks); break;
    case Part::Output:
        attachments.output.pieces = fieldsIn<Attachment<session::Printed::Piece>>(words).items;
        break;
    case Part::Source: readSource(words, attachments.source); break;
    }
    return true;
}

bool hasPart(const Attachments& attachments, Part part) {
    switch (part) {
    case Part::Names: return !attachments.names.empty();
    case Part::Notes: return !attachments.notes.empty();
    case Part::Bookmarks: return !attachments.bookmarks.empty();
    case Part::Output: return !attachments.output.pieces.empty();
    case Part::Source: return !attachments.source.empty();
    }
    return false;
}

void removePart(Attachments& attachments, Part part) {
    switch (part) {
    case Part::Names: return attachments.names.clear();
    case Part::Notes: return attachments.notes.clear();
    case Part::Bookmarks: return attachments.bookmarks.clear();
    case Part::Output: return attachments.output.pieces.clear();
    case Part::Source: return attachments.source.clear();
    }
}

} // namespace clscope::model
