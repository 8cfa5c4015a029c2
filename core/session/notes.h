#pragma once

#include "core/session/fields.h"

/// The records that are not calls, each as one struct that its writer and its readers share. A new field goes
/// at the end of `fields()`, where earlier sessions read as zero. A `token` names a command, and a `step` is
/// a launch's place in its command buffer, from 1.
namespace clscope::session {

struct CommandEnd {
    static constexpr Kind recordKind = Kind::CommandEnd;

    Word token = 0;
    std::int32_t status = 0;
    // On the device's clock. Each after the first is the difference from the one before.
    Word queued = 0;
    Word untilSubmit = 0;
    Word untilStart = 0;
    Word duration = 0;

    auto fields() { return std::tie(token, status, queued, untilSubmit, untilStart, duration); }
};

/// What the driver said of an object. Readers take views of the record, and the layer owns its texts.
template <Text Bytes = std::string_view>
struct Answers {
    static constexpr Kind recordKind = Kind::Facts;

    struct Answer {
        Word key = 0;
        Bytes bytes;

        static Word keyOf(std::uint32_t query, std::uint32_t index) { return Word{index} << 32 | query; }
        std::uint32_t query() const { return static_cast<std::uint32_t>(key); }
        /// Of the argument or the device that was asked about.
        std::uint32_t index() const { return static_cast<std::uint32_t>(key >> 32); }
        auto fields() { return std::tie(key, bytes); }
    };

    Word handle = 0;
    ListToTheEnd<Answer> answers;

    auto fields() { return std::tie(handle, answers); }
};

struct Violation {
    static constexpr Kind recordKind = Kind::Violation;

    ViolationKind kind{};
    Word token = 0;
    Word argument = 0;
    Word bytesBefore = 0;
    Word bytesAfter = 0;
    bool beyondGuard = false;
    Word offset = 0;
    Word step = 0;

    auto fields() {
        return std::tie(kind, token, argument, bytesBefore, bytesAfter, beyondGuard, offset, step);
    }
};

/// The thread's latest call was a query, whose answer filled only the lower half of eight bytes.
struct PartAnswer {
    static constexpr Kind recordKind = Kind::PartAnswer;

    Word variable = 0; ///< All eight, afterwards.

    auto fields() { return std::tie(variable); }
};

struct Snapshot {
    SnapshotPart part{};
    Word token = 0;
    Word argument = 0; ///< For a refusal, the step.
    std::string_view bytes;
    std::string_view text;
    std::optional<Word> largeBlob;
    Word largeBlobSize = 0;

    auto fields() { return std::tie(part, token, argument, bytes, text, largeBlob, largeBlobSize); }
};

struct Stall {
    static constexpr Kind recordKind = Kind::Stall;

    Word nanoseconds = 0;
    Word wasReadingTimes = 0; ///< Or else the thread waited for the recorder.

    auto fields() { return std::tie(nanoseconds, wasReadingTimes); }
};

struct ProcessStart {
    static constexpr Kind recordKind = Kind::Process;

    std::uint32_t id = 0;
    std::string_view command;

    auto fields() { return std::tie(id, command); }
};

struct ProcessEnd {
    static constexpr Kind recordKind = Kind::ProcessEnd;

    Word process = 0;
    ProcessFate fate{};
    int signal = 0;
    Word exitCodePlusOne = 0; ///< Zero if it is not known.

    auto fields() { return std::tie(process, fate, signal, exitCodePlusOne); }
};

struct ThreadStart {
    static constexpr Kind recordKind = Kind::Thread;

    std::uint32_t process = 0;
    std::uint32_t id = 0;
    std::string_view name;

    auto fields() { return std::tie(process, id, name); }
};

struct Resident {
    static constexpr Kind recordKind = Kind::Resident;

    Word process = 0;
    Word bytes = 0;

    auto fields() { return std::tie(process, bytes); }
};

struct Gap {
    static constexpr Kind recordKind = Kind::Gap;

    GapKind kind{};
    Word count = 0;
    std::string_view detail;

    auto fields() { return std::tie(kind, count, detail); }
};

struct ObjectName {
    static constexpr Kind recordKind = Kind::Name;

    Word handle = 0;
    std::string_view name;

    auto fields() { return std::tie(handle, name); }
};

/// A skipped part begins with its causes, and ends with its totals.
struct SkipEdge {
    static constexpr Kind recordKind = Kind::Skip;

    Word causes = 0; ///< SkipCause bits. Zero at the end.
    Word calls = 0;
    Word mistakes = 0;

    auto fields() { return std::tie(causes, calls, mistakes); }
};

struct OwnBuild {
    static constexpr Kind recordKind = Kind::OwnBuild;

    std::string_view kernel; ///< Empty when the build is done.

    auto fields() { return std::tie(kernel); }
};

} // namespace clscope::session
