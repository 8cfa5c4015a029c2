#pragma once

#include "core/model/statistics.h"
#include "core/session/writer.h"

namespace clscope::share {

/// Told the share that is done every few milliseconds. It may throw.
using Advance = std::function<void(double)>;

/// Writes a session's records in today's format, with all outside `kept` as skipped parts. The ranges are in
/// order and apart. It leaves out what a user has attached, and the large blobs.
void writeRanges(const std::filesystem::path& session, std::span<const model::TimeRange> kept,
                 session::Writer& writer, const Advance& advance);

/// Copies the records that writeRanges() wrote, with those of the original's large blobs that they need.
/// `cut` is their model, whose `largeBlobs` are the original's.
void writeWithBlobs(const std::filesystem::path& records, const model::Model& cut, session::Writer& writer,
                    const Advance& advance);

} // namespace clscope::share
