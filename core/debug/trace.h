#pragma once

#include "core/debug/verdict.h"
#include "core/twin/orders.h"
#include "core/twin/twin.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace clscope::debug {

using twin::noIndex;
using twin::Point;
using twin::Triple;

/// What a work-item did at one point. Steps count from 0.
struct Record {
    std::uint32_t point = 0;
    std::uint32_t object = 0;
    std::uint32_t variable = noIndex; ///< The private one that it reaches, if any.
    std::uint32_t step = 0;
    std::uint32_t barriers = 0; ///< That the work-item had passed.
    std::uint32_t value = 0;    ///< Its first word in the trace.
    std::int64_t offset = 0;
    bool isFault = false; ///< It lies outside its object, so it was not made, and a read gave zero.
};

/// Some bytes of a record's value, or of a variable.
struct Bytes {
    std::uint64_t offset = 0;
    std::uint64_t count = 0;

    std::uint64_t end() const { return offset + count; }
    bool operator==(const Bytes&) const = default;
};

/// A window of one work-item's steps. The records of the window are preceded by its *past*: the latest record
/// of each point before it. A trace never changes, so threads may share it.
class Trace {
public:
    /// What a tracing twin has left for a work-item. A kernel that runs on the CPU can scribble over it, so
    /// nothing in it is trusted to be in range.
    struct Log {
        std::span<const std::uint64_t> column;
        std::span<const std::uint64_t> past;
        std::uint64_t room = 0;
        std::uint64_t last = 0; ///< Zero to leave out the record that is there.
    };

    Trace(std::shared_ptr<const twin::Twin> twin, const Triple& item, const Log& log, Verdict verdict);

    const twin::Twin& twin() const { return *m_twin; }
    const twin::Steps& tables() const { return m_twin->steps; }
    const Triple& item() const { return m_item; }
    Verdict verdict() const { return m_verdict; }
    /// Of the work-item's whole life.
    std::uint64_t steps() const { return m_steps; }
    /// The loop that it had not left when it was stopped.
    const twin::Line* endlessLoop() const;
    /// Whether the column had no room for some records.
    bool isCut() const { return m_isCut; }

    std::uint64_t firstStep() const { return m_firstStep; }
    std::uint64_t endStep() const { return m_firstStep + m_stepStarts.size(); }
    bool has(std::uint64_t step) const { return step - m_firstStep < m_stepStarts.size(); }

    const std::vector<Record>& records() const { return m_records; }
    const Record& operator[](std::size_t index) const { return m_records[index]; }
    const Point& pointOf(std::size_t record) const { return tables().points[m_records[record].point]; }
    const twin::Line& lineOf(std::size_t record) const { return tables().lines[pointOf(record).line]; }
    /// The first record that is not of the past.
    std::size_t firstRecord() const { return m_firstRecord; }
    /// The record that begins a step of the window, and the one that begins the next.
    std::size_t startOf(std::uint64_t step) const { return m_stepStarts.at(step - m_firstStep); }
    std::size_t endOf(std::uint64_t step) const {
        return has(step + 1) ? startOf(step + 1) : m_records.size();
    }

    std::string_view valueOf(std::size_t record) const;
    /// The bytes of its value that a record reaches, from the first to the last.
    Bytes reachOf(std::size_t record) const;
    /// The coordinates of an access to an image.
    std::array<double, 4> coordinatesOf(std::size_t record) const;
    /// The records that declare or write a private variable, in order.
    const std::vector<std::uint32_t>& writesOf(std::uint32_t variable) const;
    /// The variable that an object is, in any memory. Null for what a parameter points to.
    const twin::TracedVariable* variableOfObject(std::uint32_t object) const;

private:
    /// Gives its words, or zero if there is no whole record.
    std::size_t add(std::span<const std::uint64_t> words);
    void addPast(std::span<const std::uint64_t> past);
    void findVariables();

    std::shared_ptr<const twin::Twin> m_twin;
    Triple m_item;
    Verdict m_verdict;
    std::uint64_t m_steps = 0;
    std::uint64_t m_stuckSite = 0;
    bool m_isCut = false;
    std::vector<Record> m_records;
    std::vector<std::uint64_t> m_words;
    std::size_t m_firstRecord = 0;
    std::uint64_t m_firstStep = 0;
    std::vector<std::uint32_t> m_stepStarts;
    std::vector<std::vector<std::uint32_t>> m_writes;
};

using SharedTrace = std::shared_ptr<const Trace>;

/// A byte whose stores are sought.
struct Target {
    std::uint64_t object = 0;
    std::uint64_t offset = 0; ///< In an image, twin::pixelBits.

    auto operator<=>(const Target&) const = default;
};

/// Where the target lies in the value that a record stores, if it does.
std::optional<std::uint64_t> placeInStore(const Trace& trace, std::size_t record, const Target& target);

/// The offset of an Event's head, which is negative in front of its object.
std::int64_t offsetIn(std::uint64_t head);

/// An asynchronous copy.
struct AsyncCopy {
    AsyncCopy(const Trace& trace, std::size_t record);

    std::uint32_t source = 0; ///< The object.
    std::int64_t sourceOffset = 0;
    std::uint64_t count = 0;
    // From one element to the next, in bytes.
    std::uint64_t sourceStride = 0;
    std::uint64_t targetStride = 0;
};

} // namespace clscope::debug
