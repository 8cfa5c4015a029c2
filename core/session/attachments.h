#pragma once

#include "core/session/fields.h"

#include <array>

/// The records of what a user adds to a session. They come after the recording, in chunks that hold nothing
/// else, so that they can be replaced without touching it.
namespace clscope::session {

/// The first word of an Attachment record. The values are stored in sessions: add at the end.
enum class Part : std::uint8_t { Names, Notes, Bookmarks, Output, Source };
inline constexpr std::array allParts{Part::Names, Part::Notes, Part::Bookmarks, Part::Output, Part::Source};

/// Names a call by what the recording says of it. Its row would differ in a trimmed copy, or in a clscope
/// that knows other calls.
struct CallMark {
    std::string function; ///< Empty for no call.
    Nanoseconds start = 0;
    Word thread = 0;      ///< The system's id.
    Word alikeBefore = 0; ///< A coarse clock gives several calls one time.

    auto fields() { return std::tie(function, start, thread, alikeBefore); }
};

struct ObjectMark {
    std::string kind; ///< Empty for no object.
    Word process = 0; ///< The system's id.
    Word address = 0;
    CallMark creation;

    auto fields() { return std::tie(kind, process, address, creation); }
};

struct TopicMark {
    enum class Of : std::uint8_t { Session, Call, Object, Kernel, Finding };

    Of of = Of::Session;
    CallMark call;
    ObjectMark object;
    std::string name; ///< The kernel's, or the finding's rule's.
    std::string kernelPlace;

    auto fields() { return std::tie(of, call, object, name, kernelPlace); }
};

/// A name or a note.
struct TextOnTopic {
    TopicMark topic;
    std::string text;

    auto fields() { return std::tie(topic, text); }
};

struct StoredBookmark {
    std::string name;
    TopicMark topic;
    bool hasTime = false;
    Nanoseconds time = 0;
    bool hasRange = false;
    Nanoseconds from = 0;
    Nanoseconds to = 0;

    auto fields() { return std::tie(name, topic, hasTime, time, hasRange, from, to); }
};

struct StoredSource {
    static constexpr Word lastLine = 1 << 20;

    struct Line {
        Word number = 0;
        std::string text;

        auto fields() { return std::tie(number, text); }
    };

    std::string file;
    std::vector<Line> lines;

    auto fields() { return std::tie(file, lines); }
};

template <typename Item>
struct Attachment {
    Part part{};
    std::vector<Item> items;

    auto fields() { return std::tie(part, items); }
};

/// A finding that a trimmed copy would show, and that the whole run did not have.
struct RuledOut {
    static constexpr Kind recordKind = Kind::RuledOut;

    TopicMark finding;

    auto fields() { return std::tie(finding); }
};

} // namespace clscope::session
