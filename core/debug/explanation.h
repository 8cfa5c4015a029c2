#pragma once

#include "core/debug/writers.h"

#include <string>
#include <vector>

namespace clscope::debug {

/// A value with its writer, and with the loads that it was computed from.
struct Explanation {
    Value value;
    Writer writer;           ///< Without its trace.
    std::string description; ///< Of the writer.
    // Of a work-item's store.
    Triple item{};
    std::uint64_t step = 0;
    twin::Line line;
    std::optional<Value> replayed; ///< What it stored, where that is not the value.

    std::vector<Explanation> origins;
    bool isCut = false; ///< It has more origins than these.
};

struct Explained {
    Explanation root;
    Verdict verdict = Verdict::Identical; ///< The worst of all replays.
    std::string remark;                   ///< On that.
};

/// Follows the nearest origins first, to that depth and up to a limit on their number.
Explained explain(Debugger& debugger, const Cell& cell, std::uint64_t depth);

/// "work-item 5 in launch 2 of 'blur', draw.cl:36", "the host: clEnqueueWriteBuffer at main.c:31", "nothing"
std::string describeWriter(const model::Model& model, const Writer& writer);
/// "draw.cl:36", or "line 36"
std::string placeOf(const twin::Line& line);

} // namespace clscope::debug
