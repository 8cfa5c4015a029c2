#pragma once

#include "core/findings/finding.h"
#include "core/model/statistics.h"

#include <filesystem>

/// Writes a session anew: with what its user has chosen to attach, and whole or trimmed.
namespace clscope::share {

/// What a copy keeps of the run: all, a range of time, or what one finding needs.
using Extent = std::variant<std::monostate, model::TimeRange, findings::Finding>;

struct Request {
    std::filesystem::path session; ///< The file that the model was read from.
    std::filesystem::path target;  ///< For a whole copy it may be that file.
    Extent extent;
    model::Attachments attachments; ///< They take the place of those that the session has.
};

struct Saved {
    std::uint64_t calls = 0;
    std::size_t lostNotes = 0; ///< Notes and bookmarks on what was cut.
};

/// Told the share that is done every few milliseconds, on the saving thread. Returning false cancels.
using Progress = std::function<bool(double)>;

/// Gives nothing when cancelled, and throws Error when it fails; in both cases the target stays as it was.
std::optional<Saved> save(const model::Model& model, const Request& request, const Progress& progress = {});

} // namespace clscope::share
