#pragma once

#include "core/base/units.h"

#include <span>

/// The records that a session is made of. docs/internals/session-format.md says how they are stored.
/// The layer writes the same records into shared memory, so this header needs no library.
namespace clscope::session {

using Word = std::uint64_t;
using Words = std::span<const Word>;

/// The values are stored in sessions: add at the end.
enum class Kind : std::uint8_t {
    Enter,
    Return,
    CommandEnd,
    Facts,
    Violation,
    Snapshot,
    Stall,
    Recording,
    Ending,
    Stack,
    Process,
    ProcessEnd,
    Thread,
    Resident,
    Tick,
    Signature,
    Gap,
    Name,
    CheckedLaunch,
    KernelFault,
    Contents,
    ContentBytes,
    ProgramPart,
    CountedLaunch,
    Skip,
    OwnBuild,
    ProgramFacts,
    SkippedLaunches,
    ChosenLaunch,
    UnwrittenRead,
    PartAnswer,
    LackingExtension,
    Attachment,
    RuledOut,
    ProgramFiles,
};

/// All other kinds come from the layer.
constexpr bool isRecordersOwn(Kind kind) {
    return (kind >= Kind::Recording && kind <= Kind::Signature) || kind == Kind::Skip ||
           kind == Kind::SkippedLaunches || kind == Kind::Attachment || kind == Kind::RuledOut ||
           kind == Kind::ProgramFiles;
}

struct Record {
    Kind kind{};
    std::uint16_t function = 0; ///< For Enter and Return: a number that a Signature record explains.
    std::uint32_t thread = 0;   ///< Counted from 0 in the order of the Thread records.
    std::uint32_t stack = 0;    ///< Counted from 1; 0 for none.
    Nanoseconds time = 0;       ///< Never less than the previous record's.
    Words words;
};

constexpr std::size_t wordsFor(std::size_t bytes) {
    return (bytes + sizeof(Word) - 1) / sizeof(Word);
}

/// Reads a record's words in order. Past the end there are only zeros, which is how a short record is both
/// valid and harmless.
class WordReader {
public:
    explicit WordReader(Words words) : m_rest(words) {}

    bool atEnd() const { return m_rest.empty(); }
    std::size_t left() const { return m_rest.size(); }

    Word next() {
        const Words word = take(1);
        return word.empty() ? 0 : word.front();
    }

    /// A blob is a word holding its length plus one, then its padded bytes. Length word 0 is a null pointer,
    /// for which data() is null.
    std::string_view blob() {
        const Word length = next();
        if (length == 0)
            return {};
        const std::size_t bytes = std::min<Word>(length - 1, m_rest.size_bytes());
        return {reinterpret_cast<const char*>(take(wordsFor(bytes)).data()), bytes};
    }

private:
    Words take(std::size_t count) {
        const Words taken = m_rest.first(std::min(count, m_rest.size()));
        m_rest = m_rest.subspan(taken.size());
        return taken;
    }

    Words m_rest;
};

/// The whole words of a blob that WordReader gave.
inline Words wordsOf(std::string_view blob) {
    return {reinterpret_cast<const Word*>(blob.data()), blob.size() / sizeof(Word)};
}

enum class ViolationKind : std::uint8_t {
    OutOfBoundsWrite,
    ReadOnlyWritten,
    HostMemoryChanged,
    HostMemoryUnmapped,
    ResultTouched,
    ChangedWithoutMap,
    WrittenAfterUnmap,
    ChangedDuringLaunch,
    ChangedIfNotByLaunch, ///< The same, where the kernel is not known to leave the memory alone.
};
/// Snapshot records are only read. ChosenLaunch and Contents have taken their place.
enum class SnapshotPart : std::uint8_t { Before, After, Include, Refusal, Complete };
enum class ProcessFate : std::uint8_t { Exited, Signalled, Replaced, Vanished };

/// Something that was not seen or not checked. findings/coverage.cpp has the words for each.
enum class GapKind : std::uint8_t {
    LaterVersion, ///< The session has something that this version does not know.
    ProcessNotRecorded,
    ProcessLeftRunning,
    StacksNotRead,
    LayerFailure,
    MemoryNotGuarded,
    LaunchNotGuarded,
    ReadOnlyNotCompared,
    HostMemoryNotWatched,
    KernelNotChecked,
    WritesNotFollowed,
    ContentsNotMeasured,
    ContentsNotTyped,
    ResultNotWatched,
    HostViewNotCompared,
    KernelNotProfiled,
    SourceNotRead,
    ExtensionsNotEnforced,
};

/// Why a part of the run was skipped, as bits.
enum SkipCause : std::uint8_t { BeforeStart = 1, AfterDuration = 2, Paused = 4, OverSize = 8, Trimmed = 16 };

/// The ways in which the check of a launch can fall short, as bits.
enum CheckLimit : std::uint8_t {
    NoGroups = 1,
    SomeGroups = 2,
    SomeAccesses = 4,
    SomeFaults = 8,
    NotCompared = 16
};

/// A command's token is its thread's serial number, above this many bits that count the thread's commands.
inline constexpr unsigned tokenCountBits = 40;

/// In the Facts of format 1, the name of an untraced extension function that the program looked up.
inline constexpr std::uint32_t lookedUpExtensionFact = 1;

} // namespace clscope::session
