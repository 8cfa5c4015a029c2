#pragma once

#include "core/session/record.h"

#include <bit>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

/// A struct in a record: its `fields()` in order. A number is a word, a text is a blob, and a list is its
/// length and then its items. An optional field is absent where the record ends before it.
namespace clscope::session {

/// A list that has no length, because it is the rest of its record.
template <typename Item>
struct ListToTheEnd {
    std::vector<Item> items;
};

template <typename Value>
concept Text = std::is_convertible_v<Value, std::string_view>;

/// `log` has put() for a word, and putBlob().
template <typename Log, typename Value>
void writeFields(Log& log, Value& value) {
    if constexpr (requires { value.fields(); }) {
        std::apply([&](auto&... field) { (writeFields(log, field), ...); }, value.fields());
    } else if constexpr (Text<Value>) {
        log.putBlob(value);
    } else if constexpr (requires { value.items; }) {
        for (auto& item : value.items)
            writeFields(log, item);
    } else if constexpr (requires { value.has_value(); }) {
        if (value)
            writeFields(log, *value);
    } else if constexpr (std::is_same_v<Value, double>) {
        log.put(std::bit_cast<Word>(value));
    } else if constexpr (requires { value.size(); }) {
        if constexpr (requires { value.emplace_back(); })
            log.put(value.size());
        for (auto& item : value)
            writeFields(log, item);
    } else {
        log.put(static_cast<Word>(value));
    }
}

/// For a record that is put together outside the layer.
struct WordList {
    std::vector<Word> words;

    void put(Word word) { words.push_back(word); }
    void putBlob(std::string_view bytes) {
        put(bytes.size() + 1);
        const std::size_t start = words.size();
        words.resize(start + wordsFor(bytes.size()));
        bytes.copy(reinterpret_cast<char*>(words.data() + start), bytes.size());
    }
};

template <typename Value>
std::vector<Word> wordsIn(Value value) {
    WordList list;
    writeFields(list, value);
    return std::move(list.words);
}

/// Adds a struct that names its `recordKind` to a Writer, or to what stands in front of one.
template <typename Output, typename Note>
void addNote(Output& output, Nanoseconds time, Note note) {
    const std::vector<Word> words = wordsIn(std::move(note));
    output.add({.kind = Note::recordKind, .time = time, .words = words});
}

template <typename Value>
void readFields(WordReader& reader, Value& value) {
    if constexpr (requires { value.fields(); }) {
        std::apply([&](auto&... field) { (readFields(reader, field), ...); }, value.fields());
    } else if constexpr (Text<Value>) {
        value = reader.blob();
    } else if constexpr (requires { value.items; }) {
        while (!reader.atEnd())
            readFields(reader, value.items.emplace_back());
    } else if constexpr (requires { value.has_value(); }) {
        if (!reader.atEnd())
            readFields(reader, value.emplace());
    } else if constexpr (std::is_same_v<Value, double>) {
        value = std::bit_cast<double>(reader.next());
    } else if constexpr (requires { value.emplace_back(); }) {
        for (Word left = reader.next(); left > 0 && !reader.atEnd(); --left)
            readFields(reader, value.emplace_back());
    } else if constexpr (requires { value.size(); }) {
        for (auto& item : value)
            readFields(reader, item);
    } else {
        value = static_cast<Value>(reader.next());
    }
}

template <typename Value>
Value fieldsIn(Words words) {
    WordReader reader(words);
    Value value{};
    readFields(reader, value);
    return value;
}

} // namespace clscope::session
