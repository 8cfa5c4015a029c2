#pragma once

#include "core/base/units.h"
#include "core/model/ids.h"
#include "core/session/printed.h"

#include <map>
#include <optional>
#include <variant>

/// What a session carries besides the recording, because its user chose so.
namespace clscope::model {

/// Tells one finding from a session's others.
struct FindingKey {
    std::string rule;
    CallId call;
    ObjectId object;
    std::string kernelPlace; ///< Tells apart the findings inside one launch.

    bool operator==(const FindingKey&) const = default;
};

/// What a note or a bookmark is about. Nothing stands for the whole session.
using Topic = std::variant<std::monostate, CallId, ObjectId, KernelId, FindingKey>;

struct UserNote {
    Topic topic;
    std::string text;

    bool operator==(const UserNote&) const = default;
};

/// A place to come back to: a selection, a moment, a range of time, or several of those.
struct Bookmark {
    std::string name;
    Topic topic;
    std::optional<Nanoseconds> time;
    std::optional<std::pair<Nanoseconds, Nanoseconds>> range;

    bool operator==(const Bookmark&) const = default;
};

/// Some lines of a file, by their numbers.
using SourceLines = std::map<int, std::string>;

struct Attachments {
    std::map<ObjectId, std::string> names; ///< The user's. Model::objectNames has them too.
    std::vector<UserNote> notes;
    std::vector<Bookmark> bookmarks;
    session::Printed output;
    std::map<std::string, SourceLines> source; ///< By Frame::file.
};

} // namespace clscope::model
