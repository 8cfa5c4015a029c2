#pragma once

#include "core/debug/values.h"

#include <map>
#include <vector>

/// A work-item at one of its steps, which must be in the trace's window.
namespace clscope::debug {

/// A write that some bytes of a variable still hold.
struct LastWrite {
    std::size_t record = 0;
    Bytes part; ///< Of its value.
};
/// The writes that these bytes of a variable held before the record `end`, the latest first.
std::vector<LastWrite> lastWritesOf(const Trace& trace, std::uint32_t variable, Bytes bytes, std::size_t end);
Value variableBefore(const Trace& trace, std::uint32_t variable, std::size_t end);

/// The record that begins the step which each function is at, the innermost first.
std::vector<std::size_t> stackAt(const Trace& trace, std::uint64_t step);
/// Those that are visible at a step's record, in the order of their declarations.
std::vector<std::uint32_t> variablesAt(const Trace& trace, std::size_t stepRecord);

/// What a step did.
struct Step {
    std::uint64_t number = 0;
    std::string function;
    twin::Line line;
    std::vector<Value> sets; ///< Variables, or parts of them.
    std::vector<Value> loads;
    std::vector<Value> stores;
    std::optional<Value> decision;
    std::optional<Value> result;
    std::vector<std::string> faults; ///< The names of what lay outside its object.
};
Step stepOf(const Trace& trace, std::uint64_t step);

/// Whether a record is worth a word beside its line.
bool isShown(const Trace& trace, std::size_t record);
/// "sum = 12", "in[4]: 7", "false", "returns 9"
std::string describeRecord(const Trace& trace, std::size_t record);

/// For each line of Steps::lines, the records of its latest run up to a step. Lines that the present round of
/// a loop, or the latest call of a function, has not reached are left out.
std::map<std::uint32_t, std::vector<std::size_t>> latestRunsOfLines(const Trace& trace, std::uint64_t step);

/// The rounds of the innermost loop around a step, as far as the window has them.
struct Rounds {
    struct Row {
        std::uint32_t round = 0; ///< From 1.
        std::uint64_t firstStep = 0;
        std::vector<std::uint32_t> records; ///< By column: its last write in the round, or noIndex.
    };

    std::uint32_t loop = noIndex;
    std::vector<std::string> columns;
    std::vector<Row> rows;
};
Rounds roundsAround(const Trace& trace, std::uint64_t step);

} // namespace clscope::debug
